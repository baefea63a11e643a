import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("characters", "0001_initial"),
        ("games", "0007_attach_reported_pictures"),
    ]

    operations = [
        migrations.CreateModel(
            name="CardEffects",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="effects",
                        serialize=False,
                        to="games.item",
                    ),
                ),
                ("is_follow_up", models.BooleanField(default=False)),
                ("follow_up_ids", models.JSONField(default=list)),
                ("resolved_requests", models.JSONField(default=list)),
                ("tracker_before", models.JSONField(null=True)),
                ("tracker_after", models.JSONField(null=True)),
                ("consequences", models.JSONField(default=dict)),
                ("cost_paths", models.JSONField(default=list)),
                ("memories", models.JSONField(default=dict)),
                ("ends_turn", models.BooleanField(default=False)),
            ],
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("roll", "A roll is asked of you"),
                    ("turn", "It is your turn in the fight"),
                    ("nudge", "The GM is waiting for you"),
                    ("mention", "You are mentioned"),
                    ("reread", "An edit is worth rereading"),
                    ("owed", "You owe a post"),
                    ("application", "An application has arrived"),
                    ("answered", "Your application has been answered"),
                    ("submitted", "A sheet waits for approval"),
                    ("edited", "A player has changed wounds or points on a sheet"),
                    ("judged", "The GM has reviewed a sheet"),
                    ("handout", "The GM shows you a handout"),
                    ("post", "A new post"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="SheetEffect",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("first_number", models.PositiveIntegerField()),
                ("last_number", models.PositiveIntegerField()),
                ("is_from_turn", models.BooleanField(default=False)),
                (
                    "card",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sheet_effects",
                        to="games.cardeffects",
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
            ],
        ),
    ]
