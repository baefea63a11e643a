import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("characters", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
        ("games", "0003_choice_constraints"),
    ]

    operations = [
        migrations.AddField(
            model_name="draft",
            name="resembles_post",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="post",
            name="previous_deleter",
            field=models.CharField(
                blank=True,
                choices=[
                    ("author", "Deleted by its author"),
                    ("gm", "Deleted by the GM"),
                    ("administrator", "Taken down by the administrator"),
                ],
                max_length=15,
            ),
        ),
        migrations.CreateModel(
            name="FormerCharacter",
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
                ("name", models.CharField(max_length=60)),
                ("description", models.TextField(blank=True)),
                ("sheet", models.TextField(blank=True)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_characters",
                        to="games.membership",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormDraft",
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
                ("key", models.CharField(max_length=200)),
                ("values", models.TextField(blank=True, max_length=300000)),
                ("saved_at", models.DateTimeField(auto_now=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="form_drafts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="formercharacter",
            constraint=models.UniqueConstraint(
                fields=("member", "character"), name="one_former_character"
            ),
        ),
        migrations.AddConstraint(
            model_name="formdraft",
            constraint=models.UniqueConstraint(
                fields=("user", "key"), name="one_form_draft"
            ),
        ),
    ]
