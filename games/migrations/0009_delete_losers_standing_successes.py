import json

from django.db import migrations


def delete_losers_successes(apps, schema_editor):
    """When a challenger won, the success was recorded for whoever had answered."""
    challenges = apps.get_model("games", "Challenge").objects
    for success in apps.get_model("games", "StandingSuccess").objects.all():
        entry = success.roll.roll.entry
        if challenges.filter(
            item__roll__entry__campaign=entry.campaign_id,
            item__roll__entry__seq=json.loads(entry.body).get("entry"),
        ).exists():
            success.delete()


class Migration(migrations.Migration):
    dependencies = [("games", "0008_card_effects")]

    operations = [
        migrations.RunPython(delete_losers_successes, migrations.RunPython.noop)
    ]
