"""Whatever the site stores passes a restore's checks, and an export's import."""
from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from games.actions.posts.editing import edit_post
from games.core.progress import Progress
from games.models.posts import Post
from hipernova_site.backup.saving import save_backup
from tests.games.archive_steps import (
    EVERY_MARK,
    assert_same_export,
    export_members,
    import_members,
)

TAGS = "b i u s url img color quote spoiler ooc secreto".split()
SCHEMES = "http:// https:// mailto: www. / # javascript:".split()
# Letters that match an ASCII letter when case is ignored.
CASE_VARIANTS = {"i": "iIıİ", "s": "sSſ"}


def vary_case(word):
    letters = (st.sampled_from(CASE_VARIANTS.get(c, c + c.upper())) for c in word)
    return st.tuples(*letters).map("".join)


# Forms refuse a null character, and UTF-8 has no surrogates.
words = st.text(
    st.characters(blacklist_categories=["Cs"], blacklist_characters="\0"), max_size=6
)
tags = st.sampled_from(TAGS).flatmap(vary_case)
urls = st.tuples(st.sampled_from(SCHEMES).flatmap(vary_case), words).map("".join)
fragments = st.one_of(
    words,
    st.sampled_from([*EVERY_MARK.split(), "\n", "\n\n", "[[1d6]]", r"\u0000"]),
    st.builds("[{0}]{1}[/{0}]".format, tags, urls),
    st.builds("[{0}={1}]{2}[/{0}]".format, tags, urls, words),
    st.builds("[{}]({})".format, words, urls),
)
texts = st.lists(fragments, min_size=1, max_size=12).map(" ".join)


@settings(max_examples=15, suppress_health_check=HealthCheck.all())
@given(posts=st.lists(st.tuples(texts, texts), min_size=8, max_size=8), reason=words)
@example(posts=[("[url=maılto:a]x[/url]", "[ı]a [ſpoiler]b")], reason=r"\u0000")
def test_generated_posts_survive_a_backup_and_an_export(table, tmp_path, posts, reason):
    with transaction.atomic():
        table.player.roll_notation(reason=reason)
        for text, notes in posts:
            with suppress(ValidationError):
                post = table.player.create_post(text).post
                edit_post(table.player.viewer, post, text=post.text, notes=notes)

        save_backup(tmp_path / "backup.zip", Progress())
        members = export_members(table.campaign, tmp_path)
        copy = import_members(members, table.gm.user, tmp_path)
        assert_same_export(members, export_members(copy, tmp_path))
        transaction.set_rollback(True)


def test_a_backup_that_would_not_restore_is_reported_and_renamed(table, tmp_path):
    Post.objects.filter(pk=table.player.create_post("Hola").pk).update(html="<script>")
    with pytest.raises(ValidationError, match="would refuse.*games.post.jsonl"):
        save_backup(tmp_path / "backup.zip", Progress())
    assert [path.name for path in tmp_path.iterdir()] == ["backup.zip.unverified"]
