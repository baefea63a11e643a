"""A database that was copied back, and started as usual, repeats no dice secret."""
import shutil
import subprocess

from games.core.dice_verifier import verify
from tests.live_site import LiveSite


def roll_die(site):
    scene = site.scene
    fields = {"dice": "d20", "voice": "gm", "audience": "everyone"}
    site.visitor("demo-dj").submit(scene, action=f"{scene}roll/", **fields)


def get_bodies(site):
    """Return the bodies of the demo's log, which must verify."""
    log = site.visitor("demo-dj").get(f"{site.campaign}dice-log.jsonl")
    return [entry.body for entry in verify(log.splitlines())]


def get_kinds(site):
    return [body["kind"] for body in get_bodies(site)]


def copy_site(site, directory, postgres):
    """Return an unstarted copy, made with `cp` and, on PostgreSQL, `pg_dump`."""
    shutil.copytree(site.directory / "data", directory / "data")
    copy = LiveSite(directory)
    copy.passwords, copy.campaign, copy.scene = (
        site.passwords,
        site.campaign,
        site.scene,
    )
    if source_url := site.environment.get("DATABASE_URL"):
        target_url = copy.environment["DATABASE_URL"] = postgres.create_database()
        dump = subprocess.check_output(["pg_dump", source_url])
        command = ["psql", "--quiet", "--set=ON_ERROR_STOP=1", target_url]
        subprocess.run(command, input=dump, check=True, capture_output=True)
    return copy


def test_a_copy_never_reuses_a_secret(any_site, postgres, tmp_path):
    site = any_site.add_demo()
    # The first copy's log ends in a roll, and the second's in a resumption.
    copies = [copy_site(site, tmp_path / "active", postgres)]
    site.start().stop()
    copies.append(copy_site(site, tmp_path / "idle", postgres))

    used_secrets = set()
    for each in (site, *copies):
        try:
            roll_die(each.start())
            bodies = get_bodies(each)
        finally:
            each.stop()
        assert [body["kind"] for body in bodies[-2:]] == ["resumed", "roll"]
        assert used_secrets.isdisjoint(body["secret"] for body in bodies[-2:])
        used_secrets |= {body["secret"] for body in bodies}
        assert each.read_errors() == ""


def test_starting_processes_adds_one_resumption_to_an_idle_log(
    postgres_redis_site, sibling
):
    site = postgres_redis_site.add_demo().start()
    # The first start committed to the next secret before any roll.
    kinds = get_kinds(site)
    assert kinds.count("resumed") == 1 and kinds[-1] == "resumed"

    other = sibling().start()
    sibling().start("worker")
    assert get_kinds(site) == kinds

    for each in (site, other, site):
        roll_die(each)
    assert get_kinds(other) == [*kinds, "resumed", "roll", "roll", "roll"]
