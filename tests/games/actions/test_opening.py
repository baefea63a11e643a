import re

import pytest

from games.actions.posts.deleting import delete_post, restore_post
from games.actions.posts.editing import edit_post
from games.models.scenes import Grant
from games.selectors.archive.secrets import Kind
from tests.games.archive_steps import SECRET, order, read_chapter, read_public_text
from tests.games.gm_steps import request_roll, roll_answer
from tests.table import BLIND, GM_ONLY, build_audience_request, get_text


@pytest.fixture(autouse=True)
def published(table):
    table.publish()


def open_kind(table, kind, **data):
    return table.gm.send("open-kind", table.campaign.pk, kind, **data)


def write_one_of_each(table, mark):
    cellar = table.campaign.scenes.filter(title="La bodega").first()
    cellar = cellar or table.create_private_scene(table.player)
    table.player.create_post(f"{mark}-scenes", scene=cellar)
    table.gm.create_post(f"{mark}-whispers", to=build_audience_request(table.player))
    table.gm.create_post(f"Hola [secreto=Ruan]{mark}-passages[/secreto]")
    table.player.roll_notation(reason=f"{mark}-rolls", to=BLIND)
    table.player.create_post(f"{mark}-talk", scene=table.talk)
    table.applicant.create_post(f"{mark}-application", scene=table.application)
    table.gm.create_post(f"{mark}-inner", scene=cellar, to=GM_ONLY)


def find_marks(text):
    return set(re.findall(r"(?:EARLY|LATE)-\w+", text))


@pytest.mark.parametrize("kind", Kind.values)
def test_a_kind_opens_as_previewed_and_what_follows_stays_secret(table, kind):
    write_one_of_each(table, "EARLY")
    preview = table.gm.read_page("open-kind", table.campaign.pk, kind)
    assert find_marks(preview) == {f"EARLY-{kind}"}
    assert find_marks(read_public_text(table)) == set()

    revision = table.gm.viewer.campaign.revision
    assert open_kind(table, kind, seen=1).status_code == 302
    assert table.gm.viewer.campaign.revision != revision
    write_one_of_each(table, "LATE")
    assert find_marks(read_public_text(table)) == {f"EARLY-{kind}"}
    assert "user_player" not in read_public_text(table)

    table.gm.send("close-secrets", table.campaign.pk)
    assert find_marks(read_public_text(table)) == set()


def test_a_secret_written_since_the_preview_stops_the_opening(table):
    for text in ("Visto", SECRET):
        table.gm.create_post(text, to=GM_ONLY)
    response = open_kind(table, "whispers", seen=1)
    assert 'name="seen" value="2"' in get_text(response)
    assert "nothing was opened" in get_text(response)
    assert not Grant.objects.filter(key="opened").exists()


def test_one_scene_opens_alone(table):
    cellar, attic = (table.create_private_scene(table.player) for _ in range(2))
    items = [table.player.create_post("Hola", scene=scene) for scene in (cellar, attic)]
    table.gm.send("open-scene", cellar.pk)
    assert [table.stranger.can_see(item) for item in items] == [True, False]


def test_one_post_opens_with_its_passages_and_rolls_and_without_its_neighbours(table):
    cellar = table.create_private_scene(table.player)
    table.player.create_post(SECRET, scene=cellar)
    item = table.gm.create_post(
        "Abierto [[1d6]] [secreto=Ruan]Pasaje[/secreto]", scene=cellar
    )
    table.gm.send("open-post", item.pk)
    page = read_chapter(table, cellar)
    assert "Abierto" in page and "Pasaje" in page and SECRET not in page
    assert table.stranger.can_see(cellar.items.get(roll__isnull=False))


def test_an_opened_post_does_not_show_its_drafts(table):
    item = table.gm.create_post(f"Hola {SECRET}", to=GM_ONLY)
    edit_post(table.gm.viewer, item.post, text="Hola", notes="")
    open_kind(table, "whispers")
    assert SECRET not in table.anonymous.read_page("post-history", item.pk)


def test_rewording_an_opened_post_withdraws_the_books_that_had_it(table):
    item = table.gm.create_post(SECRET, to=GM_ONLY)
    open_kind(table, "whispers")
    job = order(table.anonymous)
    edit_post(table.gm.viewer, item.post, text="Nada", notes="")
    assert table.anonymous.get("job-file", job.pk).status_code == 410


def test_opening_rolls_does_not_open_the_words_that_they_were_rolled_in(table):
    table.player.create_post(f"{SECRET} [[1d6]]", to=GM_ONLY)
    table.gm.create_post(f"Hola [secreto=Ruan]{SECRET} [[1d6]][/secreto]")
    deleted = table.player.create_post(f"{SECRET} [[1d6]]", to=GM_ONLY).post
    delete_post(table.player.viewer, deleted)
    open_kind(table, "rolls")
    restore_post(table.player.viewer, deleted)
    assert SECRET not in read_public_text(table)


def test_a_deleted_post_never_opens(table):
    item = table.player.create_post(SECRET)
    delete_post(table.player.viewer, item.post)
    table.gm.send("open-post", item.pk)
    for kind in Kind.values:
        open_kind(table, kind)
    assert SECRET not in read_public_text(table)


def test_a_roll_that_is_still_owed_is_made_in_secret(table):
    table.scene = table.create_private_scene(table.player)
    told, call = table.gm.create_post("Cuidado"), request_roll(table)
    open_kind(table, "scenes")
    roll = roll_answer(table.player, call, 10)
    assert table.stranger.can_see(told) and not table.stranger.can_see(roll)


def test_nothing_opens_that_the_preview_could_not_show(table):
    table.create_private_scene(table.player, title=SECRET)
    left_out = table.create_private_scene(table.player)
    item = table.player.create_post("Hola", scene=left_out)
    table.gm.send("publishing", table.campaign.pk, left_out=left_out.pk)
    open_kind(table, "scenes")
    assert SECRET not in read_public_text(table) and not table.spectator.can_see(item)


def test_whoever_edits_an_opened_secret_is_told_that_it_is_open(table):
    whisper = table.player.create_post("Psst", to=GM_ONLY)
    passage = table.player.create_post("Hola [secreto]psst[/secreto]")
    for kind, item in [("whispers", whisper), ("passages", passage)]:
        assert "open too" not in table.player.read_page("post-edit", item.pk)
        open_kind(table, kind)
        assert "open too" in table.player.read_page("post-edit", item.pk)
    scene = table.player.read_page("scene", table.scene.pk)
    assert scene.count("Opened to every reader") == 1
