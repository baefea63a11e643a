"""Posts at the limits of what a site stores come back from a backup and an export."""
import json
from zipfile import ZipFile

from tests.live_site import LiveSite
from tests.server.test_backup import NARRATION, assert_success

# As version 0.1.0 rendered and stored them.
LEGACY_HTML = "".join(
    f'<p><a href="{url}" rel="nofollow ugc">x</a></p>'
    for url in ("ma%C4%B1lto:a", "MA%C4%B0LTO:a", "http%C5%BF://a")
)
# JSON escapes this character as six bytes, so few posts make a large archive.
REPETITIVE_TEXT = "&" * 1_000 + "\x01" * 48_000
REPETITIVE_POST_COUNT = 48
# A row of more than 20 MB, as 0.1.0 stored for a long link left open.
STORE_LEGACY_POSTS = f"""
from games.models.posts import Post
first, second = Post.objects.order_by("pk")[:2]
Post.objects.filter(pk=first.pk).update(html={LEGACY_HTML!r})
Post.objects.filter(pk=second.pk).update(html="<p>x</p>" * 3_000_000)
"""
PRINT_POSTS = """
import hashlib, json
from games.models.posts import Post
rows = list(Post.objects.order_by("pk").values_list("pk", "text", "html"))
print(len(rows), hashlib.sha256(json.dumps(rows).encode()).hexdigest())
"""


def get_compression_ratio(path):
    with ZipFile(path) as archive:
        unpacked_size = sum(member.file_size for member in archive.infolist())
    return unpacked_size / path.stat().st_size


def count_repetitive_posts(export_path):
    with ZipFile(export_path) as archive, archive.open("items.jsonl") as lines:
        posts = [json.loads(line).get("post", {}) for line in lines]
    return sum(post.get("text") == REPETITIVE_TEXT for post in posts)


def test_they_are_restored_and_imported(any_site, postgres, tmp_path):
    site = any_site.add_demo().start()
    gm, scene = site.visitor("demo-dj"), site.scene
    form = (
        gm.get_hidden_fields(scene)
        | NARRATION
        | {"text": REPETITIVE_TEXT, "read_to": ""}
    )
    for number in range(REPETITIVE_POST_COUNT):
        # Different notes make each one a new submission.
        data = form | {"notes": f"{number}{REPETITIVE_TEXT}"}
        status, _text = gm.request(f"{scene}post/", data, {"HX-Request": "true"})
        assert status == 200
    site.run_python(STORE_LEGACY_POSTS)
    backup, export = tmp_path / "backup.zip", tmp_path / "export.zip"
    assert "verified" in assert_success(site.run("backup", backup))
    assert get_compression_ratio(backup) > 200

    (tmp_path / "target").mkdir()
    target = LiveSite(tmp_path / "target")
    if "DATABASE_URL" in site.environment:
        target.environment["DATABASE_URL"] = postgres.create_database()
    assert_success(target.run("restore", backup))
    assert target.run_python(PRINT_POSTS) == site.run_python(PRINT_POSTS)

    assert_success(site.run("export", site.campaign, export))
    assert get_compression_ratio(export) > 200
    copy = assert_success(target.run("import", export, "--gm", "demo-dj")).split()[-1]
    assert_success(target.run("export", copy, tmp_path / "again.zip"))
    assert count_repetitive_posts(tmp_path / "again.zip") == REPETITIVE_POST_COUNT
