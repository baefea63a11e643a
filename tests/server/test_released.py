"""What each release stored opens whole in this version."""
import json
import re
import shutil
from pathlib import Path

import pytest

from games.core.dice_verifier import verify
from tests.games.archive_steps import (
    export_members,
    import_members,
    parse_lines,
    read_zip,
)
from tests.games.sheet_steps import download, extract_id, upload
from tests.released import keep
from tests.released.goldens import read_goldens

RELEASES = sorted(path.parent for path in Path(keep.__file__).parent.glob("*/data.zip"))
_TEXTS = """
import json
from games.models import Post
posts = Post.objects.filter(item__scene__campaign={!r})
print(json.dumps([post.text for post in posts]))
"""


@pytest.fixture(params=RELEASES, ids=lambda directory: directory.name)
def release(request):
    return request.param


def check_is_whole_and_plays_on(site, release, campaign_id=None):
    export = read_zip((release / "export.zip").read_bytes())
    old_log = export["dice-log.jsonl"].decode().splitlines()
    campaign_id = campaign_id or next(verify(old_log)).body["campaign_id"]
    site.passwords = {keep.GM: keep.PASSWORD}
    gm, campaign = site.start().visitor(keep.GM), f"/campaigns/{campaign_id}/"

    texts = json.loads(site.run_python(_TEXTS.format(campaign_id)))
    posts = [
        item["post"] for item in parse_lines(export["items.jsonl"]) if "post" in item
    ]
    assert len(posts) > 20 and {post["text"] for post in posts} <= set(texts)

    front = gm.get(campaign)
    scenes = list(dict.fromkeys(re.findall(r'href="(/scenes/\w+/)', front)))
    characters = set(re.findall(r'href="(/characters/\w+/)', front))
    portraits = re.findall(r'src="(/characters/[^"]+)"', front)
    assert scenes and characters and portraits
    for path in (*scenes, *portraits, *(f"{each}sheet/" for each in characters)):
        gm.get(path)
    assert "<mark>" in gm.get(f"{campaign}search/?q=CASIOPEA")

    (scene, *_) = re.findall(r'href="(/scenes/\w+/)call/', gm.get(f"{campaign}gm/"))
    gm.submit(scene, action=f"{scene}roll/", dice="d6", voice="gm", audience="everyone")
    log = gm.get(f"{campaign}dice-log.jsonl").splitlines()
    assert log[: len(old_log)] == old_log
    assert list(verify(log))[-1].body["declared"] == ["1d6"]


def test_there_is_a_release():
    assert RELEASES


def test_its_data_directory(site, release):
    shutil.unpack_archive(release / "data.zip", site.directory / "data")
    check_is_whole_and_plays_on(site, release)


def test_its_urls_messages_and_cards_are_unchanged(site, release):
    shutil.unpack_archive(release / "data.zip", site.directory / "data")
    site.passwords = {keep.GM: keep.PASSWORD}
    expected = json.loads((release / "goldens.json").read_text())
    actual = read_goldens(site, site.start().visitor(keep.GM))
    assert set(expected["routes"]) <= set(actual["routes"])
    assert expected["messages"].items() - actual["messages"].items() == set()
    for language, cards in expected["cards"].items():
        assert len(cards) > 20
        assert {key: actual["cards"][language][key] for key in cards} == cards


def test_its_export_keys_are_written_again(table, release, tmp_path):
    def list_key_paths(value, path=()):
        children = value.items() if isinstance(value, dict) else ()
        if isinstance(value, list):
            children = (("[]", each) for each in value)
        return {path}.union(*(list_key_paths(v, (*path, k)) for k, v in children))

    old = read_zip((release / "export.zip").read_bytes())
    new = export_members(import_members(old, table.gm.user, tmp_path), tmp_path)
    assert json.loads(new["campaign.json"]) == json.loads(old["campaign.json"])
    for name in "items.jsonl", "sheets.jsonl":
        assert list_key_paths(parse_lines(old[name])) <= list_key_paths(
            parse_lines(new[name])
        )


def test_its_backup_on_either_database(any_site, release):
    any_site.run("restore", release / "backup.zip").check_returncode()
    check_is_whole_and_plays_on(any_site, release)


def test_its_export(site, release):
    shutil.unpack_archive(release / "data.zip", site.directory / "data")
    result = site.run("import", release / "export.zip", "--gm", keep.GM)
    assert result.returncode == 0, result.stderr
    check_is_whole_and_plays_on(site, release, result.stdout.split("/")[-2])


def test_its_character_file(table, release):
    content = (release / "character.json").read_bytes()
    again = json.loads(
        download(table.player, extract_id(upload(table.player, content)))
    )
    assert again["sheet"].items() >= json.loads(content)["sheet"].items()
