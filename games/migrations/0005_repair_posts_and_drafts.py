from django.db import migrations
from django.db.models import F, Max, Q, TextField, Value
from django.db.models.functions import Concat


def restrict_deleted_posts(apps, schema_editor):
    """A character's deleted posts were open to every later player of it."""
    items = apps.get_model("games", "Item").objects.filter(
        post__restores_to__isnull=False, character__isnull=False
    )
    own = items.filter(character__casting__player=F("author"))
    for item in items.exclude(pk__in=own.values("pk")):
        item.audience = item.scene.audiences.create(kind="gm")
        item.audience.grants.create(key="gm")
        item.save(update_fields=["audience"])


def mark_draft_audiences_unknown(apps, schema_editor):
    """A draft did not record its readers. Where they have varied, warn once."""
    restricted = apps.get_model("games", "Audience").objects.filter(kind="present")
    apps.get_model("games", "Draft").objects.filter(
        scene__in=restricted.values("scene")
    ).update(form=Concat("form", Value("&seen=unknown"), output_field=TextField()))


def record_former_characters(apps, schema_editor):
    """Infer them from who wrote as whom, each with its sheet as of their last item."""
    versions = apps.get_model("characters", "SheetVersion").objects.order_by("number")
    items = apps.get_model("games", "Item").objects.filter(
        # What a GM wrote as an NPC does not make it theirs.
        ~Q(author__role__in=["gm", "co_gm"]) | Q(character__casting__is_npc=False),
        stand_in="",
        character__isnull=False,
        author__user__isnull=False,
    )
    pairs = items.values_list(
        "author", "character", "character__name", "character__casting__player"
    ).annotate(Max("created_at"))
    for member_id, character_id, name, player_id, last_item_at in pairs:
        if member_id == player_id:
            continue
        version = versions.filter(
            character=character_id, created_at__lte=last_item_at
        ).last()
        apps.get_model("games", "FormerCharacter").objects.create(
            member_id=member_id,
            character_id=character_id,
            name=name,
            sheet=version.document if version else "",
        )


class Migration(migrations.Migration):
    dependencies = [("games", "0004_drafts_and_former_characters")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (
            restrict_deleted_posts,
            mark_draft_audiences_unknown,
            record_former_characters,
        )
    ]
