import json

import pytest
from django.db import DatabaseError, transaction

from games.actions.campaigns.deletion import delete_campaign_now
from games.actions.dice.log import resume_log
from games.actions.posts.deleting import delete_post
from games.core.dice_verifier import verify
from games.models.dice import Entry, PendingSecret
from games.selectors.dice import download
from rules.dice import roller
from tests.games.routes import GMS, OWNER, PLAYERS, ROUTES, TABLE, create_route_objects
from tests.table import BLIND, GM_ONLY, build_audience_request, get_text


def log_of(person):
    """The bodies in a person's download, which must verify."""
    text = person.read_page("dice-download", person.table.campaign.pk)
    return [entry.body for entry in verify(text.split("\n"))]


def roll(table, **fields):
    form = {"voice": table.player.voice, "audience": "everyone", "dice": "1d20"}
    return table.player.send("scene-roll", table.scene.pk, **form | fields)


def test_an_entry_binds_who_rolled_what_and_why(table):
    page = roll(
        table, reason="Abrir\u2028«ya»", modifier="− 2", difficulty="15", nonce="abc"
    )
    opened, body = log_of(table.spectator)
    ((sides, face),) = body["dice"]
    assert (opened["kind"], body["kind"], sides) == ("opened", "roll", 20)
    assert (body["nonce"], body["nonce_by"]) == ("abc", "browser")
    assert (body["reason"], body["declared"]) == ("Abrir\u2028«ya»", ["1d20-2 >= 15"])
    assert (body["member"], body["scene"]) == (table.player.member.pk, table.scene.pk)
    assert body["character"] == {"id": table.player.voice, "name": "Ruan"}
    (result,) = body["result"]
    assert (result["total"], result["success"]) == (face - 2, face >= 17)
    assert f'<strong class="total">{face - 2}</strong>' in get_text(page)


def test_without_javascript_the_entry_says_who_made_the_nonce(table):
    roll(table)
    assert log_of(table.player)[1]["nonce_by"] == "server"


def test_rolling_keeps_the_draft_and_does_not_post_it(table):
    assert "Mi borrador</textarea>" in get_text(roll(table, text="Mi borrador"))
    assert table.scene.items.count() == 1


def test_the_four_audiences(table):
    roll(table)
    roll(table, audience="chosen", recipients=table.other_player.voice)
    roll(table, roll_audience="gm")
    roll(table, roll_audience="blind")
    items = table.scene.items.order_by("position")
    assert [table.get_readers(item) for item in items] == [TABLE, PLAYERS, OWNER, GMS]
    assert [bool(body) for body in log_of(table.other_player)[1:]] == [
        True,
        True,
        False,
        False,
    ]


def test_a_repeated_roll_returns_the_first_as_far_as_it_may_be_seen(table):
    answers = [
        get_text(roll(table, nonce="n", roll_audience="blind")) for _ in range(2)
    ]
    assert all("Rolled blind" in a and 'class="total"' not in a for a in answers)
    assert len(log_of(table.gm)) == 2


@pytest.mark.parametrize(
    "fields, message",
    [
        ({"dice": "2d20k1"}, "“kl” to keep the lowest. (Character 5.)"),
        ({"dice": ""}, "Type some dice"),
        ({"modifier": "tres"}, "Modifier: Enter a whole number"),
        ({"modifier": "9" * 12}, "could go beyond"),
        ({"audience": "chosen"}, "Tick at least one"),
        ({"voice": "gm"}, "cannot speak as"),
        ({"nonce": "a:b"}, "valid value"),
    ],
)
def test_a_refused_roll_draws_nothing(table, fields, message):
    pending = PendingSecret.objects.get().secret
    assert message in get_text(roll(table, **fields))
    assert (Entry.objects.count(), PendingSecret.objects.get().secret) == (1, pending)


@pytest.mark.logs_errors
def test_a_failure_after_the_draw_is_logged_with_its_dice(table, monkeypatch):
    def fail(throws, draw):
        draw(20)
        raise RuntimeError

    monkeypatch.setattr(roller, "roll", fail)
    assert "Voided" in get_text(roll(table))
    voided = log_of(table.player)[1]
    assert (voided["kind"], len(voided["dice"])) == ("voided", 1)
    assert "Voided" in table.player.read_page("dice-log", table.campaign.pk)


def test_a_reveal_is_an_entry_and_opens_the_roll_as_it_fell(table):
    item = table.player.roll_notation(to=BLIND, reason="Notar")
    as_rolled = log_of(table.gm)[1]
    table.gm.send("roll-reveal", item.pk, audience="gm")
    assert table.get_readers(item) == OWNER
    table.gm.send("roll-reveal", item.pk, audience="everyone")
    _opened, rolled, *reveals = log_of(table.spectator)
    assert rolled == as_rolled
    assert [(body["kind"], body["entry"]) for body in reveals] == [("revealed", 1)] * 2
    assert table.gm.send("roll-reveal", item.pk, audience="everyone").status_code == 403


def test_a_reveal_takes_a_roll_from_nobody(table):
    item = table.gm.roll_notation(to=build_audience_request(table.player))
    table.gm.send(
        "roll-reveal", item.pk, audience="chosen", recipients=table.other_player.voice
    )
    assert table.get_readers(item) == PLAYERS
    assert "Only for: Hazel, Ruan" in table.player.read_page("scene", table.scene.pk)


def test_a_withdrawn_roll_stays_with_the_reason(table):
    item = table.player.roll_notation()
    table.gm.send("roll-withdraw", item.pk, reason="No tocaba")
    assert [body["kind"] for body in log_of(table.player)] == [
        "opened",
        "roll",
        "withdrawn",
    ]
    page = table.player.read_page("scene", table.scene.pk)
    assert "Withdrawn by the GM: No tocaba" in page and 'class="total"' in page


def test_a_roll_cannot_be_deleted_or_edited_as_a_post_or_with_one(table):
    item = table.player.roll_notation()
    delete_post(table.player.viewer, table.player.create_post("Fallo").post)
    for route in ("post-delete", "post-edit"):
        assert table.gm.send(route, item.pk, text="20").status_code == 404
    assert table.gm.send("scene-delete", table.scene.pk).status_code == 403
    assert table.get_readers(item) == TABLE


def test_the_log_filters_by_character_and_scene_and_pages(table):
    table.player.roll_notation(reason="R-puente")
    table.player.roll_notation(reason="R-oculta", to=GM_ONLY)
    table.player.roll_notation(reason="R-charla", scene=table.talk)
    table.other_player.roll_notation(reason="H-puente")

    def read_log(**query):
        page = table.other_player.read_page("dice-log", table.campaign.pk, **query)
        words = ("R-puente", "R-oculta", "R-charla", "H-puente", 'class="sealed"')
        return [word for word in words if word in page]

    assert read_log() == ["R-puente", "R-charla", "H-puente", 'class="sealed"']
    assert read_log(character=table.player.voice) == ["R-puente"]
    assert read_log(scene=table.scene.pk) == ["R-puente", "H-puente"]
    assert read_log(upto=1) == ["R-puente"]


def test_the_download_is_whole_across_batches(table, monkeypatch):
    monkeypatch.setattr(download, "_BATCH_SIZE", 2)
    for _ in range(4):
        table.player.roll_notation()
    response = table.player.get("dice-download", table.campaign.pk)
    assert response["Content-Disposition"] == 'attachment; filename="dice-log.jsonl"'
    assert [json.loads(line)["seq"] for line in get_text(response).splitlines()] == [
        0,
        1,
        2,
        3,
        4,
    ]


def test_the_pending_secret_is_on_no_page(table):
    things = create_route_objects(table)
    pending = PendingSecret.objects.get().secret
    for route in ROUTES:
        assert pending not in get_text(table.gm.client.get(route.url(things)))


@pytest.mark.parametrize(
    "tamper",
    [
        lambda table: Entry.objects.filter(seq=1).update(body="{}"),
        lambda table: Entry.objects.filter(seq=1).delete(),
        lambda table: Entry.objects.all().delete(),
    ],
    ids=["change", "delete the last", "delete all"],
)
def test_the_database_refuses_to_change_the_log(table, tamper):
    table.player.roll_notation()
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        tamper(table)


def test_the_log_goes_with_its_whole_campaign(table):
    create_route_objects(table)
    delete_campaign_now(table.campaign)
    assert not Entry.objects.exists()


def test_a_blind_roll_revealed_to_another_stays_blind_for_its_roller(table):
    item = table.player.roll_notation(to=BLIND)
    hazel = table.other_player.voice
    table.gm.send("roll-reveal", item.pk, audience="chosen", recipients=hazel)
    assert table.get_readers(item) == GMS | {"other_player"}


def test_a_resumed_log_verifies_and_never_uses_the_secret_that_was_pending(table):
    pending = PendingSecret.objects.get().secret
    resume_log(table.campaign)
    table.player.roll_notation()
    bodies = log_of(table.spectator)
    assert [body["kind"] for body in bodies] == ["opened", "resumed", "roll"]
    assert pending not in [body["secret"] for body in bodies]
    assert "resumed" in table.spectator.read_page("dice-log", table.campaign.pk)
