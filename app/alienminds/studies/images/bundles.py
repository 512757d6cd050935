"""A study file with its images: in a folder, or together in a zip file."""

import unicodedata
import zlib
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from ...engine.run import Json
from ...errors import Faults, Invalid, Refusal
from ..files import MAX_FILE_BYTES, read_toml, write_toml
from ..settings import Settings
from .references import FROM_A_PLUGIN, MAX_IMAGE_BYTES, MAX_IMAGES, STORED_FILE, CleanImage
lazy from .cleaning import clean_image

MAX_BUNDLE_BYTES = 100_000_000
"""For a zip file, and for the images that are uploaded or unpacked at once."""

Reader = Callable[[str], bytes | None]
"""Gives the content at a path that is relative to the study file, or None if there is none."""


def cleaned(files: Iterable[tuple[str, bytes]]) -> dict[str, CleanImage]:
    """Each file comes with the key under which to report its fault."""
    images, faults, total = {}, Faults(), 0
    for key, content in files:
        if (total := total + len(content)) > MAX_BUNDLE_BYTES:
            raise Refusal(f"The images that are added at once can have at most {MAX_BUNDLE_BYTES:,} bytes.")
        try:
            images[key] = clean_image(content)
        except ValueError as error:
            faults.add(key, str(error))
    faults.raise_any()
    return images


def with_image_files(values: Json, read: Reader) -> Json:
    """The values, with the image itself in place of each path in `images`."""
    given = values.get("images")
    if not (given and isinstance(given, dict)) or len(given) > MAX_IMAGES:
        return values
    paths = {
        f"images.{name}": path.replace("\\", "/")
        for name, path in given.items()
        if isinstance(path, str) and not path.startswith(FROM_A_PLUGIN)
    }
    faults = Faults()

    def found() -> Iterable[tuple[str, bytes]]:
        for key, path in paths.items():
            if (content := read(path)) is not None:
                yield key, content
            elif not STORED_FILE.fullmatch(path):
                faults.add(key, f"there is no file {path[:200]} in the study file's folder, or in a zip file with it")

    with faults.gathered():
        images = cleaned(found())
    faults.raise_any()
    return values | {"images": {name: images.get(f"images.{name}", path) for name, path in given.items()}}


def in_folder(folder: Path) -> Reader:
    """A file from someone else must not be able to publish pictures from elsewhere on this computer."""

    def read(path: str) -> bytes | None:
        try:
            file = (folder / path).resolve()
            if not (file.is_relative_to(folder.resolve()) and file.is_file()):
                return None
            with file.open("rb") as opened:
                return opened.read(MAX_IMAGE_BYTES + 1)
        except OSError, ValueError:
            return None

    return read


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_study_file(content: bytes, beside: Reader = lambda path: None) -> Json:
    """The values in a TOML file, or in a zip file that holds one, with their images."""
    if not is_zip(content):
        return with_image_files(read_toml(content), beside)
    if len(content) > MAX_BUNDLE_BYTES:
        raise Invalid({"file": f"a zip file can have at most {MAX_BUNDLE_BYTES:,} bytes"})
    try:
        with ZipFile(BytesIO(content)) as archive:
            return _unpacked(archive)
    except BadZipFile, zlib.error, EOFError, RuntimeError:
        raise Refusal("The zip file is damaged, or has a password. Make it again.") from None


def _spelling(path: str | PurePosixPath) -> PurePosixPath:
    """A zip file comes from a computer that may ignore letter case, and may write an accent apart from its letter."""
    return PurePosixPath(unicodedata.normalize("NFC", str(path)).replace("\\", "/").lower())


def _unpacked(archive: ZipFile) -> Json:
    # macOS adds a hidden twin of each file, whose name starts with a dot.
    members = {path: name for name in archive.namelist() if not (path := _spelling(name)).name.startswith(".")}
    studies = [path for path in members if path.suffix == ".toml"]
    if len(studies) != 1:
        raise Refusal(f"The zip file must hold one study file, ending in .toml, and it holds {len(studies)}.")

    def read(path: str, most: int = MAX_IMAGE_BYTES) -> bytes | None:
        if not (name := members.get(studies[0].parent / _spelling(path))):
            return None
        with archive.open(name) as member:
            return member.read(most + 1)

    return with_image_files(read_toml(read(studies[0].name, MAX_FILE_BYTES) or b""), read)


def write_bundle(settings: Settings, contents: Mapping[str, bytes]) -> bytes:
    """`contents` has the images by their stored files. In the zip file they go by their names."""
    images = settings.options.images
    paths = {name: f"images/{name}{Path(file).suffix}" for name, file in images.items()}
    with ZipFile(bundle := BytesIO(), "w") as archive:
        archive.writestr("study.toml", write_toml(settings, images=paths))
        for name, file in images.items():
            archive.writestr(paths[name], contents[file])
    return bundle.getvalue()
