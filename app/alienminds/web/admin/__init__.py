"""The researchers' dashboard. Every route needs a login unless `access` says otherwise."""

from flask import Blueprint, Flask, redirect, url_for
from flask_wtf.csrf import CSRFError

from ...studies.images.bundles import MAX_BUNDLE_BYTES
from . import (
    access,
    accounts,
    analysis,
    design,
    display,
    downloads,
    participants,
    payments,
    ready,
    studies,
    task_additions,
    waiting,
)
from .faults import listed_faults, mark_fault
from .interrupted import hold_after_stale_token, resume_or_hold
from .recruiters import add_recruiter_pages
from .uploads import MAX_UPLOAD_BYTES, carried_file


def install(app: Flask) -> None:
    dashboard = Blueprint("admin", __name__, url_prefix="/admin")
    dashboard.register_error_handler(CSRFError, hold_after_stale_token)
    dashboard.before_request(resume_or_hold)
    dashboard.before_request(access.guard)
    dashboard.after_request(task_additions.allow_import_map)
    pages = access, accounts, studies, design, participants, payments, downloads, analysis, ready
    for module in (*pages, task_additions, waiting):
        dashboard.register_blueprint(module.routes)
    add_recruiter_pages(dashboard)
    app.register_blueprint(dashboard)
    app.register_blueprint(downloads.api)
    app.add_url_rule("/", "home", lambda: redirect(url_for("admin.studies.index")))
    access.logins.init_app(app, add_context_processor=False)
    display.install(app)
    app.jinja_env.globals.update(
        dashboard_imports=task_additions.import_map,
        dashboard_files=task_additions.dashboard_files,
        drawn_cells=task_additions.drawn_cells,
        mark_fault=mark_fault,
        listed_faults=listed_faults,
        carried_file=carried_file,
        MAX_UPLOAD_BYTES=MAX_UPLOAD_BYTES,
        MAX_BUNDLE_BYTES=MAX_BUNDLE_BYTES,
    )
