import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0010_storage_deletion_and_mail")]

    operations = [
        migrations.RemoveConstraint(
            model_name="campaign",
            name="barred_campaign_is_hidden",
        ),
        migrations.RemoveConstraint(
            model_name="cue",
            name="valid_cue_kind",
        ),
        migrations.RemoveIndex(
            model_name="cue",
            name="cue_deadline",
        ),
        migrations.RenameModel("Casting", "CampaignCharacter"),
        migrations.RenameModel("Cue", "PendingAction"),
        migrations.RenameModel("SeatChange", "GmTransfer"),
        migrations.RenameModel("Showing", "HandoutGrant"),
        migrations.RenameField("campaign", "is_barred", "is_publishing_blocked"),
        migrations.RenameField(
            "campaigncharacter", "seconds_in_peril", "seconds_since_death_save"
        ),
        migrations.RenameField("scene", "is_left_out", "is_excluded_from_archive"),
        migrations.AlterField(
            model_name="campaigncharacter",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="campaign_characters",
                to="games.campaign",
            ),
        ),
        migrations.AlterField(
            model_name="campaigncharacter",
            name="character",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="campaign_character",
                serialize=False,
                to="characters.character",
            ),
        ),
        migrations.AlterField(
            model_name="campaigncharacter",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="campaign_characters",
                to="games.membership",
            ),
        ),
        migrations.AlterField(
            model_name="gmtransfer",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="gm_transfers",
                to="games.campaign",
            ),
        ),
        migrations.AlterField(
            model_name="handoutgrant",
            name="handout",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="grants",
                to="games.handout",
            ),
        ),
        migrations.AlterField(
            model_name="pendingaction",
            name="character",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pending_actions",
                to="characters.character",
            ),
        ),
        migrations.AlterField(
            model_name="pendingaction",
            name="item",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pending_actions",
                to="games.item",
            ),
        ),
        migrations.AlterField(
            model_name="pendingaction",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pending_actions",
                to="games.scene",
            ),
        ),
        migrations.AddIndex(
            model_name="pendingaction",
            index=models.Index(
                fields=["kind", "due_at"], name="pending_action_deadline"
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("is_publishing_blocked", False),
                    models.Q(("is_listed", False), ("is_public", False)),
                    _connector="OR",
                ),
                name="barred_campaign_is_hidden",
            ),
        ),
        migrations.AddConstraint(
            model_name="pendingaction",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("kind__in", ["post", "roll", "turn", "ruling", "hint"])
                ),
                name="valid_pending_action_kind",
            ),
        ),
    ]
