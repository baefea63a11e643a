"""Decodes one untrusted picture, from standard input to standard output.

characters/pictures.py runs it as a script, so it imports nothing of the project. A
decoder's bug is then confined to a process that can open no file or socket.
"""
import os
import resource
import sys
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from math import ceil
from typing import Any

from PIL import Image, ImageChops, ImageCms, ImageFilter, ImageOps

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
MAX_MEGAPIXELS = 65
LONGEST_SIDE = 1_600
# A long screenshot is scaled by its shorter side instead, to stay legible.
STRIP_ASPECT_RATIO, STRIP_WIDTH, STRIP_LENGTH = 2.5, 1_080, 16_000
PORTRAIT_SIDE = 320
EXIT_INVALID, EXIT_TOO_MANY_PIXELS, EXIT_OUT_OF_MEMORY = 10, 11, 12

_LIMITS = {
    resource.RLIMIT_AS: 440 * 2**20,
    resource.RLIMIT_CPU: 20,
    resource.RLIMIT_NOFILE: 0,
    resource.RLIMIT_FSIZE: 0,
    resource.RLIMIT_NPROC: 0,
    resource.RLIMIT_CORE: 0,
}
_NOBODY = 65534
_BAND_HEIGHT = 128
_ORIENTATION = 0x0112
# Missing from Pillow's type stubs.
_Transpose = Image.Transpose  # type: ignore[attr-defined]
_TURNS = {
    2: _Transpose.FLIP_LEFT_RIGHT,
    3: _Transpose.ROTATE_180,
    4: _Transpose.FLIP_TOP_BOTTOM,
    5: _Transpose.TRANSPOSE,
    6: _Transpose.ROTATE_270,
    7: _Transpose.TRANSVERSE,
    8: _Transpose.ROTATE_90,
}
# How no ink, C, M, CM, Y, CY, MY and CMY look in ordinary print, in sRGB.
_INK_COLOURS = [
    (255, 255, 255),
    (0, 174, 239),
    (236, 0, 140),
    (46, 49, 146),
    (255, 242, 0),
    (0, 166, 81),
    (237, 28, 36),
    (54, 54, 57),
]


def limit_resources() -> None:
    # Nothing can be imported once files cannot be opened. GIF imports `copy` late.
    Image.init()
    import_module("copy")
    # Root is exempt from the process limit, and could raise the others again.
    if os.geteuid() == 0:
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
    for limit, value in _LIMITS.items():
        resource.setrlimit(limit, (value, value))


def calculate_scale(size: tuple[int, int]) -> float:
    shorter, longer = sorted(size)
    if longer > STRIP_ASPECT_RATIO * shorter:
        strip_scale = min(STRIP_WIDTH / shorter, STRIP_LENGTH / longer)
        return min(1, max(strip_scale, LONGEST_SIDE / longer))
    return min(1, LONGEST_SIDE / longer)


def _find_turn(image: Image.Image) -> Any:
    """Pillow's own exif_transpose fails on metadata that cameras really write."""
    with suppress(Exception):
        return _TURNS.get(image.getexif()[_ORIENTATION])


def _resize_in_bands(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Convert and reduce a band at a time: a whole copy would double the memory."""
    mode = "CMYK" if image.mode == "CMYK" else "RGBA"
    factor = max(1, min(image.width // size[0], image.height // size[1]))
    reduced = Image.new(mode, (ceil(image.width / factor), ceil(image.height / factor)))
    for top in range(0, image.height, _BAND_HEIGHT * factor):
        bottom = min(image.height, top + _BAND_HEIGHT * factor)
        band = image.crop((0, top, image.width, bottom))
        if band.mode.startswith("I"):
            # Converting a 16-bit grey would clip it to white.
            band = band.convert("I").point(lambda value: value * (1 / 256))
        reduced.paste(band.convert(mode).reduce(factor), (0, top // factor))
    image.close()
    return reduced.resize(size)


def _convert_to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGB" if image.mode == "CMYK" else "RGBA"
    # A damaged profile, or one for grey, is ignored.
    with suppress(ImageCms.PyCMSError, OSError):
        if profile:
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(
                image, BytesIO(profile), srgb, outputMode=mode
            )
    if image.mode != "CMYK":
        return image
    *inks, black = image.split()
    table = [value / 255 for colour in _INK_COLOURS for value in colour]
    colours = Image.merge("RGB", inks).filter(ImageFilter.Color3DLUT(2, table))
    return ImageChops.multiply(colours, ImageChops.invert(black).convert("RGB"))


def _load_upright(image: Image.Image, scale: float) -> Image.Image:
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    # Lets a phone's JPEG decode at a fraction of its size.
    image.draft("RGB", size)
    turn, profile = _find_turn(image), image.info.get("icc_profile")
    image = _convert_to_srgb(_resize_in_bands(image, size), profile)
    return image if turn is None else image.transpose(turn)


def _encode(image: Image.Image, format: str) -> bytes:
    image.info.clear()
    output = BytesIO()
    image.save(output, format, quality=85)
    return output.getvalue()


def make_picture(image: Image.Image) -> bytes:
    return _encode(_load_upright(image, calculate_scale(image.size)), "WEBP")


def make_portrait(image: Image.Image) -> bytes:
    scale = min(1, 2 * PORTRAIT_SIDE / min(image.size))
    # Faces sit above the middle of a tall picture.
    size, centre = (PORTRAIT_SIDE, PORTRAIT_SIDE), (0.5, 0.25)
    return _encode(
        ImageOps.fit(_load_upright(image, scale), size, centering=centre), "WEBP"
    )


def make_jpeg(image: Image.Image) -> bytes:
    picture = image.convert("RGBA")
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    return _encode(paper, "JPEG")


def check_stored(image: Image.Image) -> bytes:
    """Raise ValueError unless `make_picture` could have written `image`."""
    # Rounding can leave a side a pixel over.
    if image.format != "WEBP" or calculate_scale(image.size) < 0.99:
        raise ValueError("not a WebP of a stored size")
    image.load()
    if {"exif", "xmp"} & image.info.keys():
        raise ValueError("it has metadata")
    return b""


def main(operation_name: str) -> int:
    operations = (make_picture, make_portrait, make_jpeg, check_stored)
    operation = {each.__name__: each for each in operations}[operation_name]
    limit_resources()
    try:
        image = Image.open(BytesIO(sys.stdin.buffer.read()), formats=list(FORMATS))
        if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
            return EXIT_TOO_MANY_PIXELS
        sys.stdout.buffer.write(operation(image))
    except Image.DecompressionBombError:
        return EXIT_TOO_MANY_PIXELS
    except MemoryError:
        return EXIT_OUT_OF_MEMORY
    except (OSError, SyntaxError, ValueError, EOFError):
        return EXIT_INVALID
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
