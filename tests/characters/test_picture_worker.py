"""Colour, size and isolation of the process that decodes pictures."""
import struct
import subprocess
import sys
from io import BytesIO
from unittest.mock import patch

import pytest
from PIL import Image, ImageCms

from characters import picture_worker
from characters.pictures import make_picture
from games.models.pictures import Picture
from tests.characters.test_portraits import encode_picture as encode
from tests.games.actions.test_pictures import build_photo, upload
from tests.games.writing_steps import get_composer_text
from tests.table import get_text


def convert(image, format, **options):
    return Image.open(make_picture(BytesIO(encode(image, format, **options)), "test"))


def build_swapped_profile():
    """Return an sRGB profile whose red and green primaries have changed places."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    (tag_count,) = struct.unpack_from(">I", profile, 128)
    tags_end = 132 + 12 * tag_count
    tags = profile[:tags_end].replace(b"rXYZ", b"temp").replace(b"gXYZ", b"rXYZ")
    return tags.replace(b"temp", b"gXYZ") + profile[tags_end:]


@pytest.mark.parametrize(
    "mode, colour, options, expected",
    [
        ("CMYK", (255, 0, 255, 0), {}, (0, 167, 84)),
        ("RGB", (200, 0, 0), {"icc_profile": build_swapped_profile()}, (0, 200, 0)),
        ("RGB", (200, 0, 0), {"icc_profile": b"damaged"}, (200, 0, 0)),
    ],
    ids=["cmyk", "profile", "damaged profile"],
)
def test_colours_are_converted_to_srgb(mode, colour, options, expected):
    result = convert(Image.new(mode, (32, 32), colour), "JPEG", **options)
    assert result.getpixel((9, 9))[:3] == pytest.approx(expected, abs=8)


@pytest.mark.parametrize(
    "size, format, expected",
    [
        ((8160, 6144), "JPEG", (1600, 1205)),
        ((8160, 6144), "PNG", (1600, 1205)),
        ((1080, 9000), "PNG", (1080, 9000)),
        ((1080, 2400), "PNG", (720, 1600)),
    ],
)
def test_large_photos_shrink_and_long_screenshots_keep_their_width(
    size, format, expected
):
    assert convert(Image.new("L", size).convert("RGB"), format).size == expected


def test_the_worker_inherits_nothing_and_its_crash_refuses_one_picture(table, tmp_path):
    script, report = tmp_path / "worker.py", tmp_path / "report"
    script.write_text(
        "import os\n"
        "inherited = sorted(os.listdir('/dev/fd')), os.environ.get('PATH')\n"
        f"print(*inherited, file=open({str(report)!r}, 'w'), flush=True)\n"
        "os.kill(os.getpid(), 9)"
    )
    with patch.object(picture_worker, "__file__", str(script)):
        response = upload(table.player, build_photo(), text="Mirad")
    # The fourth descriptor is the listing's own.
    assert report.read_text() == "['0', '1', '2', '3'] None\n"
    assert "could not be processed" in get_text(response)
    assert get_composer_text(response) == "Mirad"
    upload(table.player, build_photo())
    assert Picture.objects.count() == 1


@pytest.mark.parametrize(
    "statement, error",
    [
        ("open(os.devnull)", "OSError"),
        ("socket.socket()", "OSError"),
        ("os.fork()", "BlockingIOError"),
        ("bytearray(2**29)", "MemoryError"),
        ("resource.setrlimit(resource.RLIMIT_CPU, (-1, -1))", "ValueError"),
    ],
)
def test_the_restricted_process_is_denied(statement, error):
    code = (
        "import os, resource, runpy, socket\n"
        f"runpy.run_path({picture_worker.__file__!r})['limit_resources']()\n"
        f"try: {statement}\n"
        "except Exception as error: print(type(error).__name__)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code]).decode().strip() == error
    )
