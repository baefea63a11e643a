"""The commands that keep a site and move a campaign, on real servers."""
import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from games.core.dice_verifier import verify
from tests.games.archive_steps import assert_same_export, read_zip, write_zip
from tests.live_site import LiveSite

POSTS = "tables/games.post.jsonl"
MOST_POSTS = 200
NARRATION = {"voice": "gm", "audience": "everyone"}


def assert_success(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def get_error(result):
    assert result.returncode == 1 and "Traceback" not in result.stderr
    return result.stderr


def play_until(site, has_ended, has_begun):
    gm, scene = site.visitor("demo-dj"), site.scene
    for number in range(MOST_POSTS):
        text = f"Línea {number} [[1d20]]"
        gm.submit(scene, action=f"{scene}post/", text=text, read_to="", **NARRATION)
        has_begun.set()
        if has_ended.is_set():
            return


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A site that was backed up while two writers posted and rolled."""
    site = LiveSite(tmp_path_factory.mktemp("source")).add_demo().start()
    site.backup, has_ended, has_begun = site.directory / "backup.zip", Event(), Event()
    try:
        with ThreadPoolExecutor() as pool:
            writers = [
                pool.submit(play_until, site, has_ended, has_begun) for _ in range(2)
            ]
            has_begun.wait(30)
            result = site.run("backup", site.backup)
            has_ended.set()
        for writer in writers:
            writer.result()
        assert_success(result)
        site.log = site.visitor("demo-dj").get(f"{site.campaign}dice-log.jsonl")
    finally:
        site.stop()
    assert site.read_errors() == ""
    return site


def test_a_backup_taken_during_play_restores_and_play_goes_on(source, site):
    assert_success(site.run("restore", source.backup))
    site.passwords = source.passwords
    gm, scene = site.start().visitor("demo-dj"), source.scene
    gm.submit(scene, action=f"{scene}post/", text="De vuelta [[1d6]]", **NARRATION)

    log = gm.get(f"{source.campaign}dice-log.jsonl").splitlines()
    *kept, resumed, rolled = verify(log)
    assert (resumed.body["kind"], rolled.body["kind"]) == ("resumed", "roll")
    assert log[:-2] == source.log.splitlines()[: len(kept)]
    # One moment's copy: as many posts as rolls.
    posts = read_zip(source.backup.read_bytes())[POSTS].decode().splitlines()
    rolls = [entry for entry in kept if entry.body.get("scene") == scene.split("/")[2]]
    assert len([post for post in posts if "[[1d20 #" in post]) == len(rolls) > 0

    assert "<mark>" in gm.get(f"{source.campaign}search/?q=CASIOPEA")
    uploads = [
        sorted(p.name for p in s.directory.rglob("*.webp")) for s in (source, site)
    ]
    assert uploads[0] == uploads[1] != []
    assert "a site here already" in get_error(site.run("restore", source.backup))


def test_a_backup_is_private_and_overwrites_nothing(source):
    content = source.backup.read_bytes()
    assert source.backup.stat().st_mode & 0o077 == 0
    assert "exists already" in get_error(source.run("backup", source.backup))
    assert source.backup.read_bytes() == content


def sign_files(files):
    """With a manifest that agrees, as a forger would leave it."""
    manifest = json.loads(files.pop("manifest.json"))
    manifest["files"] = {n: hashlib.sha256(files[n]).hexdigest() for n in files}
    return files | {"manifest.json": json.dumps(manifest)}


def test_a_refused_restore_leaves_the_directory_fit_for_another(source, site):
    files = read_zip(source.backup.read_bytes())

    def replace_in_member(name, old, new):
        assert old in files[name]
        return files | {name: files[name].replace(old, new, 1)}

    faults = {
        "newer Hipernova": replace_in_member(
            "manifest.json", b"0001_initial", b"0099_later"
        ),
        "has changed since": replace_in_member(POSTS, b"<p>", b"<p>No "),
        "at uploads/../": sign_files(files | {"uploads/../x.webp": b""}),
        f"at {POSTS}:": sign_files(replace_in_member(POSTS, b"<p>", b"<script>")),
        "do not fit together": sign_files(
            files | {POSTS: files[POSTS].splitlines(keepends=True)[0]}
        ),
        "does not verify": sign_files(
            replace_in_member(
                "tables/games.entry.jsonl", b'nonce_by\\": \\"', b'by\\": \\"'
            )
        ),
    }
    for cause, faulty in faults.items():
        path = write_zip(site.directory / "bad.zip", faulty)
        assert cause in get_error(site.run("restore", path))
        assert not list(site.directory.rglob("*.webp"))
    path.write_bytes(source.backup.read_bytes()[:5_000])
    assert "cut short" in get_error(site.run("restore", path))
    assert_success(site.run("restore", source.backup))


def test_a_campaign_moves_by_command(source, tmp_path):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    assert_success(source.run("export", source.campaign, first))
    assert "no account" in get_error(source.run("import", first, "--gm", "nadie"))
    campaign = assert_success(source.run("import", first, "--gm", "demo-dj")).split()[
        -1
    ]
    assert_success(source.run("export", campaign, second))
    assert_same_export(*(read_zip(path.read_bytes()) for path in (first, second)))
