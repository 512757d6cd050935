"""Files that were chosen in a form.

A page cannot fill in a file chooser. So a form that comes back unsaved carries its file in hidden fields, and the file
counts as chosen until another is.
"""

from base64 import b64decode, b64encode

from flask import request
from werkzeug.exceptions import BadRequest

from ...errors import Invalid
from ...spreadsheet import Upload

MAX_UPLOAD_BYTES = 1_000_000
"""A carried file grows by a third, and must still fit in a request beside the rest of its form."""


def _chosen(field: str, most_bytes: int = MAX_UPLOAD_BYTES) -> Upload | None:
    if file := request.files.get(field):
        file.seek(0)
        return Upload(str(file.filename), file.read(most_bytes + 1))
    if name := request.form.get(f"{field}:name"):
        try:
            return Upload(name, b64decode(request.form.get(f"{field}:content", ""), validate=True))
        except ValueError:
            raise BadRequest("The file in this form was damaged on its way. Go back, and choose it again.") from None
    return None


def uploaded(field: str, most_bytes: int = MAX_UPLOAD_BYTES) -> Upload | None:
    upload = _chosen(field, most_bytes)
    if upload and len(upload.content) > most_bytes:
        raise Invalid({field: f"a file can have at most {most_bytes:,} bytes"})
    return upload


def carried_file(field: str) -> dict[str, str]:
    """The fields that bring this request's file back with the next one."""
    upload = _chosen(field)
    if not upload or len(upload.content) > MAX_UPLOAD_BYTES:
        return {}
    return {f"{field}:name": upload.name, f"{field}:content": b64encode(upload.content).decode()}
