from django.db import migrations


def repair_audience_kinds(apps, schema_editor):
    """An edit could store the kind "unchanged", granted to the speaker and the GMs."""
    audiences = apps.get_model("games", "Audience").objects
    audiences.filter(kind="unchanged").update(kind="gm")


def return_gm_roles(apps, schema_editor):
    """Undo each transfer of the GM role to a member who was leaving at that moment."""
    members = apps.get_model("games", "Membership").objects
    transfers = apps.get_model("games", "SeatChange").objects.order_by("created_at")
    # A GM with no user has deleted their account, and the administrator decides.
    for departed in members.filter(role="gm").exclude(left_at=None).exclude(user=None):
        transfer = transfers.filter(successor=departed).last()
        if transfer and transfer.former.left_at is None:
            members.filter(pk=departed.pk).update(role="player")
            members.filter(pk=transfer.former_id).update(role="gm")
            transfer.delete()


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]

    operations = [
        migrations.RunPython(repair_audience_kinds, migrations.RunPython.noop),
        migrations.RunPython(return_gm_roles, migrations.RunPython.noop),
    ]
