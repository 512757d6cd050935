"""Ask SONA again for the credit that it refused."""

from flask import Blueprint, flash
from flask.typing import ResponseReturnValue

from ...web.admin.recruiters import back_to_recruit, service_named
from ...web.admin.shared import flashing_outcome
from .service import SonaService

routes = Blueprint("sona", __name__)


@routes.post("/again")
def ask_again(slug: str) -> ResponseReturnValue:
    service = service_named(slug, "sona", SonaService)
    with flashing_outcome():
        if reasons := service.grant(service.refused()):
            flash(f"SONA still refuses {len(reasons)}. Its first reason is: {reasons[0]}", "error")
        else:
            flash("They have their credit.")
    return back_to_recruit(service)
