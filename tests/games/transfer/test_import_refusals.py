"""A bad archive gives a refusal that names the cause, or a campaign that works."""
import json
import re
from copy import deepcopy
from random import Random
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from games.actions.posts.editing import edit_post
from games.core import dice_chain as chain
from games.core.progress import Progress
from games.models.fights import Combatant
from games.models.posts import Post
from games.models.roll_requests import Call
from games.models.sheets import Challenge
from games.selectors.archive.urls import get_chapter_url, get_story_url
from games.transfer.importing import import_campaign
from tests.games.archive_steps import (
    add_picture_markup,
    export_members,
    import_members,
    parse_lines,
    serialize_lines,
    write_zip,
)
from tests.games.routes import create_route_objects
from tests.stress.size import SEED, tries

ROUNDS = 40
JUNK = [None, True, -1, 0, 7, 2**70, 1.5, float("nan"), "", " ", "x", "\0", "\ud800"]
JUNK += ["gm", "member:1", "character:1", "roll", "../x", "x" * 300, [], [[]], {"a": 1}]


@pytest.fixture
def files(table, tmp_path):
    table.player.create_post("Hola [[1d6]]")
    table.gm.create_post(add_picture_markup(table))
    return export_members(table.campaign, tmp_path)


def dump_database():
    rows = {m: m.objects.count() for m in apps.get_app_config("games").get_models()}
    characters = apps.get_model("characters.Character").objects.count()
    return rows, characters, set(settings.MEDIA_ROOT.rglob("*.webp"))


@pytest.fixture
def attempt(table, django_capture_on_commit_callbacks):
    """The campaign, or the refusal once it has left nothing behind."""

    def try_import(path):
        before = dump_database()
        with django_capture_on_commit_callbacks(execute=True):
            try:
                return import_campaign(path, table.gm.user, Progress())
            except ValidationError as error:
                (refusal,) = error.messages
        assert dump_database() == before
        return refusal

    return try_import


def swap(name, old, new):
    def change(files):
        assert old in files[name]
        return files | {name: files[name].replace(old, new)}

    return change


FAULTS = {
    "newer Hipernova": swap("manifest.json", b": 1", b": 2"),
    "not of the format": swap("manifest.json", b"campaign", b"backup"),
    "no items.jsonl": lambda files: {n: files[n] for n in files if "items" not in n},
    "at campaign.json.": lambda files: files | {"campaign.json": b"[" * 100_000},
    "campaign.json: system": swap("campaign.json", b'"hipernova"', b'"gurps"'),
    "scenes 1: audience: keys": swap("campaign.json", b'"table"', b'"story"'),
    "no ../../secret-key": swap(
        "campaign.json", b"images/picture-1.webp", b"../../secret-key"
    ),
    "pictures 1: file": lambda files: files | {"images/picture-1.webp": b"<svg/>"},
    "items.jsonl:1: author": swap("items.jsonl", b'author": "member:', b'author": "'),
    "Entry 1: its content was changed": swap("dice-log.jsonl", b"declared", b"claimed"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_refusal_names_the_cause(files, attempt, tmp_path, cause):
    assert cause in attempt(write_zip(tmp_path / "in.zip", FAULTS[cause](files)))


def test_a_zip_that_is_cut_swollen_or_oddly_packed_is_refused(files, attempt, tmp_path):
    path = write_zip(tmp_path / "in.zip", files)
    path.write_bytes(path.read_bytes()[:-30])
    assert "cut short" in attempt(path)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", bytes(2**25))
    assert "more than this site takes" in attempt(path)
    with ZipFile(path, "w", ZIP_BZIP2) as archive:
        archive.writestr("manifest.json", files["manifest.json"])
    assert "Deflate" in attempt(path)


def test_a_wrong_byte_anywhere_is_refused_or_harmless(files, attempt, tmp_path):
    path, random, refusals = tmp_path / "out.zip", Random(1), 0
    content = path.read_bytes()
    for _ in range(ROUNDS):
        damaged = bytearray(content)
        # The directory at its end is where a zip is most fragile.
        damaged[-random.randint(1, random.choice([450, len(content)]))] ^= 0xFF
        path.write_bytes(damaged)
        refusals += isinstance(attempt(path), str)
    assert refusals > ROUNDS / 4


def test_an_export_that_was_unzipped_and_zipped_again_is_taken(table, files, tmp_path):
    again = {f"Mi campaña/{name}": content for name, content in files.items()}
    again["__MACOSX/Mi campaña/._manifest.json"] = b"\0"
    assert import_members(again, table.gm.user, tmp_path).title == "Nebulosa"


def test_a_time_can_end_in_z(table, files, tmp_path):
    files = swap("items.jsonl", b"+00:00", b"Z")(files)
    scenes = import_members(files, table.gm.user, tmp_path).scenes
    times = scenes.filter(title="El puente").values_list("items__created_at")
    assert set(times) == set(table.scene.items.values_list("created_at"))


def test_no_html_and_no_other_campaigns_picture_comes_in(table, files, tmp_path):
    foreign = add_picture_markup(table)
    items = parse_lines(files["items.jsonl"])
    disguised = foreign.replace(".webp", r"\.webp")
    items[0]["post"] |= {"html": "<script>", "text": f"<script> {foreign} {disguised}"}
    new = import_members(
        files | {"items.jsonl": serialize_lines(items)}, table.gm.user, tmp_path
    )
    post = Post.objects.get(item__scene__campaign=new, text__contains="script")
    assert "<script" not in post.html and not post.parts.get().pictures.exists()


def iter_json_paths(value):
    keys = list(value) if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from iter_json_paths(value[key])


def mutate(document, random):
    holder, key = random.choice(list(iter_json_paths(document)))
    if random.random() < 0.2:
        del holder[key]
    else:
        holder[key] = deepcopy(random.choice(JUNK))


def mutate_log(log, random):
    """One entry changed and the chain made anew, as anyone with the file can."""
    entries, prev = parse_lines(log), chain.GENESIS
    victim = random.choice(entries)
    mutate(body := json.loads(victim["body"]), random)
    victim["body"] = json.dumps(body)
    for entry in entries:
        entry |= {"prev": prev, "digest": chain.compute_digest(entry["body"])}
        links = (entry[name] for name in ("seq", "prev", "digest", "commit"))
        entry["hash"] = prev = chain.compute_hash(*links)
    return serialize_lines(entries)


def mutate_files(files, random):
    name = random.choice(["campaign.json", "sheets.jsonl", *["items.jsonl", "log"] * 2])
    if name == "log":
        return files | {"dice-log.jsonl": mutate_log(files["dice-log.jsonl"], random)}
    is_lines = name.endswith("l")
    document = parse_lines(files[name]) if is_lines else json.loads(files[name])
    mutate(document, random)
    return files | {name: serialize_lines(document if is_lines else [document])}


def list_pages(campaign):
    for (
        route
    ) in "campaign dashboard preparation members dice-log dice-csv luck".split():
        yield reverse(route, args=[campaign.pk])
    yield from ("/", get_story_url(campaign), get_story_url(campaign, "feed"))
    for scene in campaign.scenes.filter(items__isnull=False).distinct():
        yield from (reverse("scene", args=[scene.pk]), get_chapter_url(campaign, scene))
    for combatant in Combatant.objects.filter(fight__scene__campaign=campaign):
        yield reverse("turn", args=[combatant.pk])
        yield reverse("sheet", args=[combatant.character_id])
    ours = {"item__scene__campaign": campaign}
    for call in Call.objects.filter(**ours):
        yield reverse("call-outcomes", args=[call.pk])
        for pending_action in call.item.pending_actions.exclude(character=None):
            yield reverse("call-answer", args=[call.pk, pending_action.character_id])
    for challenge in Challenge.objects.filter(**ours):
        yield reverse("challenge-answer", args=[challenge.pk])
    for entry in campaign.entries.filter(body__contains='"grade"'):
        yield reverse("roll-rule", args=[entry.item_id])
    for post in Post.objects.filter(revisions__isnull=False, **ours):
        yield reverse("post-history", args=[post.pk])


def test_a_mutated_export_is_refused_or_works(table, attempt, tmp_path):
    create_route_objects(table)
    post = table.gm.create_post("Hola [[1d6]] [secreto=Ruan]tú[/secreto]").post
    edit_post(table.gm.viewer, post, text=f"{post.text}!", notes="")
    files, refusals = export_members(table.campaign, tmp_path), 0
    chance = Random(SEED)
    for rounds in tries(ROUNDS):
        with transaction.atomic():
            result = attempt(
                write_zip(tmp_path / "in.zip", mutate_files(files, chance))
            )
            if isinstance(result, str):
                assert re.search(r"\.jsonl?\b|Entry \d|archive has no", result), result
                refusals += 1
            else:
                for url in list_pages(result):
                    response = table.gm.client.get(url)
                    # A streamed page runs only as it is read.
                    response.getvalue()
                    assert response.status_code < 500
            transaction.set_rollback(True)
    assert 0 < refusals < rounds
