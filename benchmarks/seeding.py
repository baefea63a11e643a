"""What a benchmark does to a site's database directly, in a process of that site."""
import json
import subprocess
import sys
from base64 import b32encode
from typing import Any

from django.apps import apps
from django.db import connection, models, transaction

from benchmarks.servers import ROOT
from characters.ids import ID_LENGTH
from games.access.viewer import Viewer
from games.actions.fights.joining import Squad, add_combatants
from games.actions.roster.characters import create_character
from games.actions.scenes.lifecycle import create_scene
from games.core.search_text import get_campaign_word
from games.demo.actor import Actor
from games.models import Campaign, Combatant, Part, Post, Scene
from games.models.members import Role
from games.selectors.archive.urls import get_chapter_url
from hipernova_site.accounts.models import User
from tests.live_site import LiveSite

_APART = 10_000_000


def ask(site: LiveSite, job: str, *arguments: int) -> Any:
    code = f"from benchmarks import seeding; seeding.answer({job!r}, *{arguments})"
    environment = site.environment | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "hipernova_site", "shell", "-c", code]
    return json.loads(subprocess.check_output(command, env=environment))


def answer(job: str, *arguments: int) -> None:
    print(json.dumps(globals()[job](*arguments)))
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")


def long_scene() -> dict[str, Any]:
    """The demo's long scene: its texts, where its pages start, and its archive page."""
    scene = Scene.objects.get(title="Diario de a bordo")
    posts = Post.objects.filter(item__scene=scene).order_by("item__position")
    return {
        "texts": list(posts.values_list("text", flat=True)),
        "positions": list(posts.values_list("item__position", flat=True)),
        "chapter": get_chapter_url(scene.campaign, scene),
    }


def sparring() -> dict[str, Any]:
    """A fight that can go on for ever: the target cannot be badly hurt."""
    campaign = Campaign.objects.get(system="nsd20")
    gm = Viewer(campaign, campaign.memberships.get(role=Role.GM).pk, Role.GM)
    ids = [create_character(gm, is_npc=True, name=name).pk for name in "AB"]
    scene = create_scene(gm, title="Entrenamiento")
    Actor(gm, ids[1]).update_sheet({"defence.threshold": 99})
    add_combatants(gm, scene, [Squad(ids[0], is_ally=True), Squad(ids[1])])
    combatant = Combatant.objects.get(character=ids[0])
    return {"turn": f"/combatants/{combatant.pk}/", "target": ids[1]}


def _build_copy_expression(field: Any, number: int) -> str:
    """SQL for a column's value in one copy of the site."""
    column, target = f'"{field.column}"', getattr(field, "target_field", field)
    while target.is_relation:
        target = target.target_field
    mark = b32encode(number.to_bytes(5, "big")).decode().lower()
    if isinstance(target, models.AutoField):
        return f"{column} + {number * _APART}"
    if target.max_length == ID_LENGTH:
        changed = f"substr({column}, 1, {ID_LENGTH - len(mark)}) || '{mark}'"
        return (
            f"CASE WHEN length({column}) = {ID_LENGTH} THEN {changed} ELSE {column} END"
        )
    if field.name in ("username", "folded_username", "token"):
        return f"'{mark}' || substr({column}, 1, 24)"
    if field.model is Part and field.name == "words":
        end = len(get_campaign_word("")) + ID_LENGTH
        before = f"substr({column}, 1, {end - len(mark)})"
        return f"{before} || '{mark}' || substr({column}, {end + 1})"
    return column


@transaction.atomic
def multiply(copies: int) -> list[int]:
    """Adds copies of every account and campaign, which playing would take hours to."""
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            meta = model._meta
            if meta.app_label not in ("games", "characters") and model is not User:
                continue
            columns = ", ".join(f'"{field.column}"' for field in meta.fields)
            cursor.execute(
                f"CREATE TEMPORARY TABLE original AS SELECT * FROM {meta.db_table}"
            )
            for number in range(1, copies + 1):
                values = ", ".join(
                    _build_copy_expression(field, number) for field in meta.fields
                )
                cursor.execute(
                    f"INSERT INTO {meta.db_table} ({columns}) "
                    f"SELECT {values} FROM original"
                )
            cursor.execute("DROP TABLE original")
    return [Campaign.objects.count(), Post.objects.count()]
