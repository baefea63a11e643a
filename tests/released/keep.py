"""Keeps what this version stores, for later ones to open. Give it the version."""
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.live_site import LiveSite
from tests.released.goldens import read_goldens

GM, PASSWORD = "demo-dj", "una frase bastante larga"
_SET_PASSWORD = f"""
from hipernova_site.accounts.models import User
user = User.objects.get(username={GM!r})
user.set_password({PASSWORD!r})
user.save()
"""


def save_release(site, directory):
    data = site.directory / "data"
    data.mkdir()
    (data / "secret-key").write_text("a-key-for-tests-alone")
    site.add_demo(posts=10).run_python(_SET_PASSWORD)
    directory.mkdir()
    site.run("export", site.campaign, directory / "export.zip").check_returncode()
    site.run("backup", directory / "backup.zip").check_returncode()
    with closing(sqlite3.connect(data / "hipernova.sqlite3")) as database:
        database.execute("VACUUM")
    shutil.make_archive(directory / "data", "zip", data)
    player = site.start().visitor("demo-iria")
    voice = player.get_hidden_fields(site.scene)["voice"]
    (directory / "character.json").write_text(
        player.get(f"/characters/{voice}/download/")
    )
    site.passwords[GM] = PASSWORD
    goldens = read_goldens(site, site.visitor(GM))
    (directory / "goldens.json").write_text(
        json.dumps(goldens, ensure_ascii=False, indent=1, sort_keys=True)
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        site = LiveSite(Path(scratch))
        try:
            save_release(site, Path(__file__).resolve().parent / sys.argv[1])
        finally:
            site.stop()
