"""Rows that version 0.1.0 could store by mistake are repaired on upgrading."""
import json
import shutil
from pathlib import Path

from tests.released import keep

RELEASE = Path(keep.__file__).parent / "0.1.0"
DAMAGE = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

target = ("games", "0001_initial")
get_model = MigrationExecutor(connection).loader.project_state(target).apps.get_model
Audience, Item, Membership = (
    get_model("games", name) for name in ("Audience", "Item", "Membership")
)
item = Item.objects.filter(
    post__deleted_by="", character__casting__player__role="player", stand_in=""
).order_by("position").first()
scene, author, now = item.scene, item.author, timezone.now()

unchanged = Audience.objects.create(scene=scene, kind="unchanged")
unchanged.grants.create(key=item.voice)
get_model("games", "Post").objects.filter(pk=item.pk).update(
    deleted_by="author", restores_to=item.audience
)
Item.objects.filter(pk=item.pk).update(audience=unchanged)

former_gm = Membership.objects.get(campaign=scene.campaign, role="gm")
Membership.objects.filter(pk=former_gm.pk).update(role="co_gm")
Membership.objects.filter(pk=author.pk).update(role="gm", left_at=now)
author.castings.update(player=None)
scene.campaign.seat_changes.create(
    former=former_gm, successor=author, by_administrator=False
)

Audience.objects.create(scene=scene, kind="present")
scene.drafts.create(member=former_gm, page="old", form="text=Hola", digest="")

post = get_model("games", "Post").objects.filter(item__scene=scene).last()
picture = author.pictures.create(file="pictures/a.webp")
post.parts.get(number=0).pictures.set([picture])
get_model("games", "Report").objects.create(post=post, writer=author)
print(item.pk, post.pk)
"""
CHECK = """
import json
from games.models import *

item, report = Item.objects.get(pk={!r}), Report.objects.get()
print(json.dumps({{
    "has_unknown_kind": Audience.objects.filter(kind="unchanged").exists(),
    "deleted_post_keys": [grant.key for grant in item.audience.grants.all()],
    "gm": item.scene.campaign.memberships.filter_current().get(role="gm").name,
    "has_former_character": item.author.former_characters.filter(
        character=item.character
    ).exists(),
    "draft_audience": Draft.objects.get(page="old").typed["seen"],
    "report": [report.item_id, report.pictures.count()],
}}))
"""


def test_upgrading_repairs_stored_rows(site):
    shutil.unpack_archive(RELEASE / "data.zip", site.directory / "data")
    item_id, reported_id = site.run_python(DAMAGE).split()
    site.run("migrate").check_returncode()
    assert json.loads(site.run_python(CHECK.format(item_id))) == {
        "has_unknown_kind": False,
        "deleted_post_keys": ["gm"],
        "gm": keep.GM,
        "has_former_character": True,
        "draft_audience": "unknown",
        "report": [reported_id, 1],
    }
