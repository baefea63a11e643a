from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("games", "0002_repair_audiences_and_gms"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="application",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("answer__in", ["pending", "accepted", "declined", "withdrawn"])
                ),
                name="valid_application_answer",
            ),
        ),
        migrations.AddConstraint(
            model_name="audience",
            constraint=models.CheckConstraint(
                check=models.Q(
                    (
                        "kind__in",
                        ["everyone", "present", "chosen", "passages", "gm", "blind"],
                    )
                ),
                name="valid_audience_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("status__in", ["recruiting", "playing", "paused", "finished"])
                ),
                name="valid_campaign_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="cue",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("kind__in", ["post", "roll", "turn", "ruling", "hint"])
                ),
                name="valid_cue_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.CheckConstraint(
                check=models.Q(("role__in", ["player", "spectator"])),
                name="valid_invitation_role",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("mailing__in", ["at_once", "daily", "never"]),
                    ("role__in", ["gm", "co_gm", "player", "spectator", "applicant"]),
                ),
                name="valid_membership_choices",
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("deleted_by__in", ["", "author", "gm", "administrator"])
                ),
                name="valid_deleter",
            ),
        ),
        migrations.AddConstraint(
            model_name="scene",
            constraint=models.CheckConstraint(
                check=models.Q(("kind__in", ["story", "talk", "application"])),
                name="valid_scene_kind",
            ),
        ),
    ]
