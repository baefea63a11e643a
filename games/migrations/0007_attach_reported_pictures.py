from django.db import migrations
from django.db.models import F


def attach_pictures(apps, schema_editor):
    """The open text of a post that is unedited since its report is what was seen."""
    reports = apps.get_model("games", "Report").objects
    pictures = apps.get_model("games", "Picture").objects
    for report in reports.filter(item__post__written_at__lte=F("created_at")):
        report.pictures.set(
            pictures.filter(parts__post=report.item_id, parts__number=0)
        )


class Migration(migrations.Migration):
    dependencies = [("games", "0006_reports_of_rolls_and_pictures")]

    operations = [migrations.RunPython(attach_pictures, migrations.RunPython.noop)]
