from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from characters.models import Character
from characters.picture_worker import PORTRAIT_SIDE as SIDE
from tests.table import get_text

ORIENTATION, CAMERA = 0x0112, 0x010F


def encode_picture(image, kind, **options):
    output = BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def upload(table, content, **fields):
    file = SimpleUploadedFile("foto.JPG", content)
    return table.player.send(
        "character-edit", table.player.voice, name="Ruan", portrait=file, **fields
    )


def fetch_portrait(table):
    return table.other_player.get("portrait", table.player.voice).getvalue()


def test_a_phone_photo_comes_out_upright_small_and_without_metadata(table):
    sideways = Image.new("RGB", (900, 900), "blue")
    sideways.paste("red", (0, 0, 450, 900))
    exif = Image.Exif()
    exif.update({ORIENTATION: 6, CAMERA: "MiTelefono"})
    upload(table, encode_picture(sideways, "JPEG", exif=exif))
    portrait = Image.open(BytesIO(fetch_portrait(table)))
    red, _green, blue = portrait.getpixel((SIDE - 10, 10))[:3]
    assert (portrait.size, red > blue) == ((SIDE, SIDE), True)
    assert b"MiTelefono" not in fetch_portrait(table)


@pytest.mark.parametrize(
    "mode, kind, grey",
    [
        ("P", "GIF", 0),
        ("L", "PNG", 128),
        ("I;16", "PNG", 128 * 257),
        ("RGBA", "WEBP", "grey"),
        ("CMYK", "JPEG", (0, 0, 0, 127)),
    ],
)
def test_every_usual_kind_of_picture_keeps_its_tone(table, mode, kind, grey):
    image = Image.new(mode, (40, 70), grey)
    if mode == "P":
        image.putpalette([128] * 3)
    upload(table, encode_picture(image, kind))
    assert abs(Image.open(BytesIO(fetch_portrait(table))).getpixel((9, 9))[0] - 128) < 4


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: b"<svg onload='alert(1)'/>", "not a whole"),
        (
            lambda: encode_picture(Image.effect_noise((300, 300), 90), "PNG")[:999],
            "not a whole",
        ),
        (lambda: encode_picture(Image.new("RGB", (9, 9)), "TIFF"), "not a whole"),
        (lambda: encode_picture(Image.new("1", (8200, 8200)), "PNG"), "65 megapixels"),
        (lambda: bytes(10 * 2**20 + 1), "10 MB"),
    ],
    ids=["svg", "truncated", "tiff", "bomb", "heavy"],
)
def test_a_bad_picture_is_refused_and_the_description_kept(table, make, message):
    page = get_text(upload(table, make(), description="Alta y seria"))
    assert message in page and "Alta y seria</textarea>" in page


def test_a_removed_portrait_leaves_the_disk(table, django_capture_on_commit_callbacks):
    upload(table, encode_picture(Image.new("RGB", (9, 9)), "PNG"))
    file = Character.objects.get(pk=table.player.voice).portrait
    with django_capture_on_commit_callbacks(execute=True):
        table.player.send(
            "character-edit", table.player.voice, name="R", remove_portrait="on"
        )
    assert not file.storage.exists(file.name)
    assert table.player.get("portrait", table.player.voice).status_code == 404


def test_broken_metadata_does_not_cost_the_picture(table):
    content = encode_picture(Image.new("RGB", (9, 9)), "PNG", exif=b"II*\0")
    assert upload(table, content).status_code == 302
