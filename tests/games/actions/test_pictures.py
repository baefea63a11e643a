from datetime import timedelta
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from characters.picture_worker import LONGEST_SIDE
from games.actions.pictures import UNUSED_LIFETIME, discard_unused_pictures
from games.actions.posts.deleting import delete_post
from games.markup.inline import PICTURE
from games.models.pictures import Picture
from tests.games.routes import ALL, OWNER
from tests.games.writing_steps import compose, edit, get_composer_text, wrap_secret
from tests.table import GM_ONLY, get_text


def build_photo(size=(40, 20)):
    exif, output = Image.Exif(), BytesIO()
    exif.update({0x0112: 6, 0x010F: "CASIOPEA"})
    Image.new("RGB", size).save(output, "JPEG", exif=exif)
    return output.getvalue()


def upload(person, content, text=""):
    file = SimpleUploadedFile("foto.jpg", content)
    return compose(person, "picture-upload", text=text, picture=file)


def upload_for_markup(person):
    return get_composer_text(upload(person, build_photo()))


def fetch(person, markup):
    return person.get("picture", PICTURE.search(markup)[1])


def get_picture_readers(table, markup):
    people = table.get_people().items()
    return {role for role, p in people if fetch(p, markup).status_code == 200}


def test_a_phone_photo_joins_the_text_upright_small_and_bare(table):
    text = get_composer_text(
        upload(table.player, build_photo((3200, 1600)), text="Mirad")
    )
    assert text.startswith("Mirad\n\n![](/pictures/")
    content = fetch(table.player, text).getvalue()
    assert Image.open(BytesIO(content)).size == (LONGEST_SIDE // 2, LONGEST_SIDE)
    assert b"CASIOPEA" not in content


@pytest.mark.parametrize(
    "content, message",
    [
        (build_photo((400, 400))[:900], "not a whole JPEG"),
        (b"<svg onload='x'/>", "not a whole JPEG"),
        (b"", "empty"),
        (bytes(10 * 2**20 + 1), "10 MB"),
    ],
    ids=["cut short", "svg", "empty", "oversized"],
)
def test_a_bad_file_is_refused_and_the_text_kept(table, content, message):
    response = upload(table.player, content, text="Mirad")
    assert message in get_text(response) and get_composer_text(response) == "Mirad"
    assert not Picture.objects.exists()


def test_a_picture_has_the_readers_of_what_shows_it(table):
    table.publish()
    markup = upload_for_markup(table.player)
    assert get_picture_readers(table, markup) == {"player"}
    item = table.player.create_post(f"Mirad {wrap_secret('', markup)}")
    assert get_picture_readers(table, markup) == OWNER
    edit(table.player, item, markup)
    assert get_picture_readers(table, markup) == ALL
    delete_post(table.player.viewer, item.post)
    assert get_picture_readers(table, markup) == OWNER


def test_knowing_a_pictures_address_is_not_enough_to_show_it(table):
    markup = upload_for_markup(table.player)
    table.player.create_post(markup, to=GM_ONLY)
    with pytest.raises(ValidationError, match="not here"):
        table.other_player.create_post(markup)


def test_a_picture_in_no_post_or_draft_is_discarded_in_time(table):
    posted, drafted, unused = (upload_for_markup(table.player) for _ in range(3))
    table.player.create_post(posted)
    table.scene.drafts.filter(form__contains=PICTURE.search(unused)[1]).delete()
    discard_unused_pictures()
    assert Picture.objects.count() == 3
    Picture.objects.update(created_at=timezone.now() - UNUSED_LIFETIME - timedelta(1))
    discard_unused_pictures()
    statuses = [fetch(table.player, m).status_code for m in (posted, drafted, unused)]
    assert statuses == [200, 200, 404]
