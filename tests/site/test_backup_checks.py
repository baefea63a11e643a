"""What a restore checks before it writes. tests/server has the restore itself."""
import json
from random import Random

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from games.core.progress import Progress
from games.markup.portable import is_ours
from games.markup.post_source import PostSource
from games.transfer import zips
from hipernova_site.backup import tables
from hipernova_site.backup.manifest import check_manifest
from hipernova_site.backup.saving import save_backup
from tests.games.archive_steps import EVERY_MARK, join_members, read_zip, write_zip
from tests.games.transfer.test_import_refusals import mutate


@pytest.fixture
def files(table, tmp_path):
    table.player.get("home")
    save_backup(tmp_path / "backup.zip", Progress())
    return read_zip((tmp_path / "backup.zip").read_bytes())


def test_a_backup_has_no_session_and_no_pending_secret(table, files):
    secret = json.loads(table.gm.roll_notation().roll.entry.body)["secret"]
    text = join_members(files)
    assert "Nebulosa" in text
    assert secret not in text and table.player.client.session.session_key not in text


def test_a_changed_manifest_is_refused_or_means_the_same(files, tmp_path):
    def check_with(manifest):
        path = write_zip(tmp_path / "in.zip", files | {zips.MANIFEST: manifest})
        try:
            with tables.open_backup(path) as opened:
                return check_manifest(*opened)._replace(rows=0)
        except ValidationError:
            return None

    whole = check_with(files[zips.MANIFEST])
    assert whole
    for seed in range(25):
        mutate(manifest := json.loads(files[zips.MANIFEST]), Random(seed))
        assert check_with(json.dumps(manifest)) in (None, whole), seed


PIECES = EVERY_MARK.split() + ["\n", "\n\n", "    ", "```", "[[1d6]]", '"', "<", "[b]"]
PIECES += ["[color=#0af]", "[color=x]", "![a](/pictures/aaaaaaaaaaaaaaaa.webp)"]


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=25).map("".join))
def test_all_that_a_post_can_render_would_be_restored(text):
    assert all(map(is_ours, PostSource(text).html({})))


@pytest.mark.parametrize(
    "html",
    [
        "<script>",
        '<p hx-get="/">',
        '<a href="javascript:x" rel="nofollow ugc">',
        '<img src="https://example.org/" alt="" loading="lazy">',
        "<<p>script>",
    ],
)
def test_other_html_would_not(html):
    assert not is_ours(html)
