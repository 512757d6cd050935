"""The page of a study's images, and the study files that carry them."""

from functools import partial
from io import BytesIO

from flask import Response, flash, request
from flask.typing import ResponseReturnValue
from werkzeug import Response as AnyResponse

from ...collection.audit import log_export
from ...engine.images import image_name
from ...engine.run import Json
from ...errors import Invalid
from ...store.images import image_sizes, study_images
from ...studies.files import read_toml
from ...studies.images import references
from ...studies.images.bundles import MAX_BUNDLE_BYTES, cleaned, is_zip, read_study_file, write_bundle
from ...studies.images.uses import images_used
from ..context import body_limit, database, study_named
from ..images import image_url
from .access import me
from .editing import edit_page, study_in_form
from .shared import as_download
from .uploads import uploaded
from .waiting import run_watched

takes_images = body_limit(MAX_BUNDLE_BYTES + 1_000_000)
"""Marks a route whose form can hold images or a zip file."""


def uploaded_study(field: str) -> Json | None:
    """The values in the study file that was chosen. Unpacking a zip file is left to a job, as images are slow."""
    if not (upload := uploaded(field, MAX_BUNDLE_BYTES)):
        return None
    content = upload.content
    return run_watched(partial(read_study_file, content)) if is_zip(content) else read_toml(content)


def _uploaded_images() -> dict[str, references.CleanImage]:
    files = [file for file in request.files.getlist("files") if file.filename]
    if len(files) > references.MAX_IMAGES:
        raise Invalid({"files": f"a study can have at most {references.MAX_IMAGES} images"})
    names = [image_name(str(file.filename)) for file in files]
    if twice := [name for name in names if names.count(name) > 1]:
        raise Invalid({"files": f"two of them would be called {twice[0]}. Rename one"})
    try:
        images = run_watched(partial(cleaned, [(str(file.filename), file.read()) for file in files])) if files else {}
    except Invalid as invalid:
        raise Invalid({"files": ". ".join(f"{file}: {why}" for file, why in invalid.reasons.items())}) from None
    return dict(zip(names, images.values(), strict=True))


@takes_images
def images(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)
    named, replaced = study.settings.options.images, list[str]()

    def changed(values: Json) -> Json:
        added, removed = _uploaded_images(), request.form.getlist("remove")
        replaced.extend(name for name, image in added.items() if named.get(name, image.file) != image.file)
        return values | {"images": {name: file for name, file in named.items() if name not in removed} | added}

    with database().read() as connection:
        sizes = image_sizes(connection, study.id)
    used = {name for condition in study.settings.conditions.values() for name in images_used(condition)}
    shown = [(name, image_url(file), sizes[file], name in used) for name, file in named.items()]
    reply = edit_page("images", study, changed, images=shown, limits=references)
    if replaced and isinstance(reply, AnyResponse):
        flash(f"A new picture has taken the place of {', '.join(replaced)}.", "warning")
    return reply


def bundle(slug: str) -> Response:
    study = study_named(slug)
    with database().read() as connection:
        contents = study_images(connection, study.id, study.settings.options.images.values())
    log_export(database(), me().name, study.slug, "the settings and images")
    return as_download(BytesIO(write_bundle(study.settings, contents)), f"{study.slug}.zip")
