"""Checks that a file is an image, and keeps nothing of it but the picture."""

import warnings
from io import BytesIO

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from .references import MAX_IMAGE_BYTES, CleanImage
from .svg import clean_svg, looks_like_svg

MAX_PIXELS = 64_000_000
LONGEST_SIDE = 2000
"""A larger image is scaled down to this, as participants must download it."""
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_TOO_MANY_PIXELS = f"an image can have at most {MAX_PIXELS:,} pixels"
_END_OF_JPEG = b"\xff\xd9"


def clean_image(content: bytes) -> CleanImage:
    """Raises `ValueError` with the reason. To clean an image again changes nothing, so an export comes back equal."""
    if len(content) > MAX_IMAGE_BYTES:
        raise ValueError(f"an image can have at most {MAX_IMAGE_BYTES:,} bytes")
    if looks_like_svg(content):
        return CleanImage(clean_svg(content), "svg")
    image = _opened(content)
    if image.width * image.height > MAX_PIXELS:
        raise ValueError(f"{_TOO_MANY_PIXELS}, and this one is {image.width:,} by {image.height:,}")
    try:
        # A phone's JPEG can hold a second picture, such as a depth map, and is then called MPO.
        if image.format == "MPO" or not getattr(image, "is_animated", False):
            return _redrawn(image, content)
    except OSError, SyntaxError, ValueError, EOFError, ImageCms.PyCMSError:
        raise ValueError("this image is damaged or cut short. Save it again") from None
    raise ValueError("this image is animated, and only still images can be used")


def _opened(content: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise ValueError(_TOO_MANY_PIXELS) from None
    except UnidentifiedImageError, OSError, ValueError:
        raise ValueError("this is not a PNG, JPEG, GIF, WebP or SVG image. Save it as one of those") from None


def _redrawn(image: Image.Image, content: bytes) -> CleanImage:
    if _is_bare_jpeg(image, content):  # Each compression loses a little, so it is spared another.
        image.load()
        return CleanImage(content, "jpg")
    is_photo = image.format in ("JPEG", "MPO", "WEBP") and not image.has_transparency_data
    image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
    picture = _in_srgb(ImageOps.exif_transpose(image))
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    picture.info.clear()
    file = BytesIO()
    if is_photo:
        picture.save(file, "JPEG", quality=88, optimize=True)
    else:
        picture.save(file, "PNG")
    return CleanImage(file.getvalue(), "jpg" if is_photo else "png")


def _is_bare_jpeg(image: Image.Image, content: bytes) -> bool:
    """Whether it has no segment but the 14 bytes of its JFIF header, and nothing after its end."""
    segments = [(name, len(body)) for name, body in getattr(image, "applist", ())]
    ends_there = content.find(_END_OF_JPEG) == len(content) - len(_END_OF_JPEG)
    return segments == [("APP0", 14)] and ends_there and max(image.size) <= LONGEST_SIDE


def _in_srgb(image: Image.Image) -> Image.Image:
    """The colour profile goes with the other metadata, so the colours are first put in the one that browsers assume."""
    if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey, and not scale them.
        image = image.point(lambda level: level / 257).convert("L")
    mode, profile = "RGBA" if image.has_transparency_data else "RGB", image.info.get("icc_profile")
    if profile and image.mode in ("RGB", "RGBA", "CMYK", "P"):
        source = image if image.mode == "CMYK" else image.convert(mode)
        converted = ImageCms.profileToProfile(source, BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode=mode)
        assert converted
        return converted
    return image.convert(mode)
