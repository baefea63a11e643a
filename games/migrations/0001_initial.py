import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import characters.ids
import games.models.members


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ("characters", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Audience",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("everyone", "Everyone in the scene"),
                            ("present", "Those present"),
                            ("chosen", "Chosen characters"),
                            ("passages", "Secret"),
                            ("gm", "GM only"),
                            ("blind", "Blind: GM only"),
                        ],
                        max_length=10,
                    ),
                ),
                ("label", models.TextField(blank=True)),
                ("is_current", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Bookmark",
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
                ("position", models.BigIntegerField()),
                ("voice", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("title", models.CharField(max_length=120, verbose_name="title")),
                (
                    "pitch",
                    models.TextField(blank=True, max_length=5000, verbose_name="pitch"),
                ),
                (
                    "system",
                    models.CharField(
                        choices=[
                            ("hipernova", "Hipernova"),
                            ("nsd20", "NSd20"),
                            ("freeform", "Free-form"),
                        ],
                        default="hipernova",
                        max_length=20,
                        verbose_name="rule system",
                    ),
                ),
                (
                    "pace",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (12, "Several posts a day"),
                            (24, "A post a day"),
                            (56, "Three posts a week"),
                            (168, "A post a week"),
                        ],
                        default=24,
                        verbose_name="posting pace",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("recruiting", "Recruiting"),
                            ("playing", "Playing"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                        ],
                        default="recruiting",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("house_rules", models.TextField(default="{}")),
                (
                    "seats",
                    models.PositiveSmallIntegerField(
                        default=5, verbose_name="player seats"
                    ),
                ),
                (
                    "content_limits",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="content limits"
                    ),
                ),
                (
                    "is_public",
                    models.BooleanField(default=False, verbose_name="public"),
                ),
                (
                    "is_listed",
                    models.BooleanField(
                        default=False, verbose_name="list on the recruiting board"
                    ),
                ),
                (
                    "is_barred",
                    models.BooleanField(
                        default=False, verbose_name="barred from public pages"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("es", "Español"), ("en", "English")],
                        default="es",
                        max_length=5,
                        verbose_name="language",
                    ),
                ),
                ("cover", models.FileField(blank=True, upload_to="")),
                ("imported_entries", models.PositiveIntegerField(default=0)),
                ("revision", models.BigIntegerField(default=0)),
                ("words", models.TextField(blank=True)),
                ("paused_at", models.DateTimeField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(auto_now_add=True, verbose_name="created"),
                ),
            ],
            options={
                "verbose_name": "campaign",
                "verbose_name_plural": "campaigns",
            },
        ),
        migrations.CreateModel(
            name="Handout",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_note", models.BooleanField()),
                ("title", models.CharField(max_length=120, verbose_name="title")),
                ("text", models.TextField(blank=True)),
                ("html", models.TextField(blank=True)),
                ("image", models.FileField(blank=True, upload_to="")),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handouts",
                        to="games.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("voice", models.CharField(max_length=16)),
                ("alias", models.CharField(blank=True, max_length=60)),
                (
                    "stand_in",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("gm", "Played by the GM"),
                            ("deadline", "By the server: the deadline passed"),
                            ("server", "By the server"),
                        ],
                        max_length=10,
                    ),
                ),
                ("submission", models.CharField(max_length=64, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "audience",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="items",
                        to="games.audience",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("gm", "GM"),
                            ("co_gm", "Co-GM"),
                            ("player", "Player"),
                            ("spectator", "Spectator"),
                            ("applicant", "Applicant"),
                        ],
                        max_length=10,
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("left_at", models.DateTimeField(null=True)),
                ("was_removed", models.BooleanField(default=False)),
                ("is_named", models.BooleanField(default=False)),
                ("is_imported", models.BooleanField(default=False)),
                (
                    "mailing",
                    models.CharField(
                        choices=[
                            ("at_once", "At once"),
                            ("daily", "A daily digest"),
                            ("never", "Never"),
                        ],
                        default="at_once",
                        max_length=10,
                    ),
                ),
                ("away_from", models.DateField(null=True)),
                ("away_until", models.DateField(null=True)),
                ("away_note", models.CharField(blank=True, max_length=200)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="games.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scene",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("story", "Story"),
                            ("talk", "Talk"),
                            ("application", "Application"),
                        ],
                        max_length=12,
                    ),
                ),
                ("title", models.CharField(max_length=120, verbose_name="title")),
                ("position", models.PositiveIntegerField()),
                (
                    "is_closed",
                    models.BooleanField(default=False, verbose_name="closed"),
                ),
                ("is_left_out", models.BooleanField(default=False)),
                ("clock", models.BigIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scenes",
                        to="games.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Application",
            fields=[
                (
                    "scene",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="application",
                        serialize=False,
                        to="games.scene",
                    ),
                ),
                ("character_name", models.CharField(max_length=60)),
                (
                    "answer",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for an answer"),
                            ("accepted", "Accepted"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="call",
                        serialize=False,
                        to="games.item",
                    ),
                ),
                ("pick", models.CharField(max_length=100)),
                ("options", models.JSONField(default=dict)),
                ("is_hidden", models.BooleanField(default=False)),
                ("opponent_pick", models.CharField(blank=True, max_length=100)),
                ("outcomes", models.JSONField(default=dict)),
                ("repeats", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="challenge",
                        serialize=False,
                        to="games.item",
                    ),
                ),
                ("declaration", models.TextField()),
                ("is_answered", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Fight",
            fields=[
                (
                    "scene",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="fight",
                        serialize=False,
                        to="games.scene",
                    ),
                ),
                ("round", models.PositiveIntegerField(default=1)),
                ("is_strict", models.BooleanField(default=False)),
                ("is_threatening", models.BooleanField(default=True)),
                ("turn_limit", models.DurationField(null=True)),
                ("map", models.FileField(blank=True, upload_to="")),
            ],
        ),
        migrations.CreateModel(
            name="PendingSecret",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.campaign",
                    ),
                ),
                ("secret", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("text", models.TextField(verbose_name="Post")),
                ("html", models.TextField()),
                ("notes", models.TextField(blank=True, verbose_name="Game notes")),
                ("notes_html", models.TextField(blank=True)),
                (
                    "written_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="written"
                    ),
                ),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="post",
                        serialize=False,
                        to="games.item",
                    ),
                ),
                ("word_count", models.PositiveIntegerField(default=0)),
                ("has_passages", models.BooleanField(default=False)),
                ("rolls", models.JSONField(default=dict)),
                (
                    "deleted_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("author", "Deleted by its author"),
                            ("gm", "Deleted by the GM"),
                            ("administrator", "Taken down by the administrator"),
                        ],
                        max_length=15,
                        verbose_name="deleted",
                    ),
                ),
                ("is_addressed_by_gm", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "public post",
                "verbose_name_plural": "public posts",
            },
        ),
        migrations.CreateModel(
            name="Roll",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="roll",
                        serialize=False,
                        to="games.item",
                    ),
                ),
                ("shows_hidden", models.BooleanField(default=False)),
                ("overruled_as", models.CharField(blank=True, max_length=10)),
                ("is_revealed", models.BooleanField(default=False)),
                ("withdrawn_because", models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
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
                ("name", models.CharField(max_length=30)),
                ("folded", models.TextField(db_index=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tags",
                        to="games.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StandingSuccess",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("pick", models.CharField(max_length=100)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
                (
                    "roll",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.item",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standing_successes",
                        to="games.scene",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Showing",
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
                ("key", models.CharField(max_length=16)),
                (
                    "handout",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="showings",
                        to="games.handout",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SeatChange",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("by_administrator", models.BooleanField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seat_changes",
                        to="games.campaign",
                    ),
                ),
                (
                    "former",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.membership",
                    ),
                ),
                (
                    "successor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.membership",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("text", models.TextField(verbose_name="Post")),
                ("html", models.TextField()),
                ("notes", models.TextField(blank=True, verbose_name="Game notes")),
                ("notes_html", models.TextField(blank=True)),
                (
                    "written_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="written"
                    ),
                ),
                (
                    "audience",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="revisions",
                        to="games.audience",
                    ),
                ),
                (
                    "changed_for",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="changes",
                        to="games.audience",
                    ),
                ),
                (
                    "writer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.membership",
                        verbose_name="written by",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Report",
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
                ("reason", models.TextField(verbose_name="Reason")),
                ("text", models.TextField(verbose_name="Post")),
                (
                    "created_at",
                    models.DateTimeField(auto_now_add=True, verbose_name="created"),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reports",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="reported by",
                    ),
                ),
                (
                    "writer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.membership",
                        verbose_name="written by",
                    ),
                ),
            ],
            options={
                "verbose_name": "report",
                "verbose_name_plural": "reports",
            },
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("file", models.FileField(upload_to="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "uploader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pictures",
                        to="games.membership",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Part",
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
                ("number", models.PositiveSmallIntegerField()),
                ("names", models.TextField(blank=True)),
                ("words", models.TextField(blank=True)),
                (
                    "audience",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="passages",
                        to="games.audience",
                    ),
                ),
                (
                    "pictures",
                    models.ManyToManyField(related_name="parts", to="games.picture"),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="games.revision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("mail_due_at", models.DateTimeField(db_index=True, null=True)),
                ("mail_failures", models.PositiveSmallIntegerField(default=0)),
                (
                    "kind",
                    models.CharField(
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
                            ("judged", "The GM has reviewed a sheet"),
                            ("handout", "The GM shows you a handout"),
                            ("post", "A new post"),
                        ],
                        max_length=12,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_read", models.BooleanField(default=False)),
                (
                    "character",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
                (
                    "handout",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.handout",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="games.item",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="games.membership",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.scene",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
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
                ("key", models.CharField(max_length=16)),
                ("text", models.TextField()),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="characters.character",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("book", "Book"),
                            ("export", "Export"),
                            ("import", "Import"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("uploading", "Uploading"),
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("language", models.CharField(max_length=5)),
                ("options", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to="games.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="item",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="items",
                to="games.membership",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="character",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="items",
                to="characters.character",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="scene",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="games.scene",
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=games.models.members.new_token,
                        max_length=32,
                        unique=True,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("gm", "GM"),
                            ("co_gm", "Co-GM"),
                            ("player", "Player"),
                            ("spectator", "Spectator"),
                            ("applicant", "Applicant"),
                        ],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="games.campaign",
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Grant",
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
                ("key", models.CharField(max_length=16)),
                (
                    "audience",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="games.audience",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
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
                ("seq", models.PositiveIntegerField()),
                ("prev", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                ("commit", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
                ("body", models.TextField()),
                ("is_hidden", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="entries",
                        to="games.campaign",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="entries",
                        to="games.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("page", models.CharField(max_length=32)),
                ("form", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("saved_at", models.DateTimeField(auto_now=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="games.membership",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="games.scene",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cue",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("post", "Post"),
                            ("roll", "Roll"),
                            ("turn", "Turn"),
                            ("ruling", "Ruling"),
                            ("hint", "Hint"),
                        ],
                        max_length=10,
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "character",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cues",
                        to="characters.character",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cues",
                        to="games.item",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cues",
                        to="games.scene",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Combatant",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=characters.ids.random_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_ally", models.BooleanField()),
                ("is_hidden", models.BooleanField(default=False)),
                ("group", models.CharField(max_length=16)),
                ("initiative", models.IntegerField()),
                ("tiebreak", models.IntegerField()),
                ("position", models.PositiveIntegerField()),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("up", "Up"),
                            ("done", "Done"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "exit",
                    models.CharField(
                        blank=True,
                        choices=[("fled", "Fled"), ("surrendered", "Surrendered")],
                        max_length=12,
                    ),
                ),
                ("step", models.PositiveIntegerField(default=0)),
                ("memory", models.JSONField(default=dict)),
                ("note", models.CharField(blank=True, max_length=120)),
                ("orders", models.CharField(blank=True, max_length=1000)),
                ("ordered_action", models.JSONField(default=dict)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="combatants",
                        to="characters.character",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Casting",
            fields=[
                (
                    "character",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="casting",
                        serialize=False,
                        to="characters.character",
                    ),
                ),
                ("is_npc", models.BooleanField(default=False)),
                ("is_retired", models.BooleanField(default=False)),
                ("shows_numbers", models.BooleanField(default=False)),
                ("is_extra", models.BooleanField(default=False)),
                ("seconds_in_peril", models.PositiveIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="castings",
                        to="games.campaign",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="castings",
                        to="games.membership",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("is_barred", False),
                    models.Q(("is_listed", False), ("is_public", False)),
                    _connector="OR",
                ),
                name="barred_campaign_is_hidden",
            ),
        ),
        migrations.AddField(
            model_name="bookmark",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bookmarks",
                to="games.membership",
            ),
        ),
        migrations.AddField(
            model_name="bookmark",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bookmarks",
                to="games.scene",
            ),
        ),
        migrations.AddField(
            model_name="audience",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="audiences",
                to="games.scene",
            ),
        ),
        migrations.AddConstraint(
            model_name="standingsuccess",
            constraint=models.UniqueConstraint(
                fields=("scene", "character", "pick"), name="one_standing_success"
            ),
        ),
        migrations.AddConstraint(
            model_name="showing",
            constraint=models.UniqueConstraint(
                fields=("handout", "key"), name="one_showing"
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="entry",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="games.entry",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="hidden_entry",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="games.entry",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="games.post",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.post",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="addressed_to",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="addressed_posts",
                to="games.audience",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="restores_to",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="deleted_posts",
                to="games.audience",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="writer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="games.membership",
                verbose_name="written by",
            ),
        ),
        migrations.AddField(
            model_name="part",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="games.post",
            ),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(
                condition=models.Q(("is_read", False)),
                fields=["member", "scene"],
                name="unread_notices",
            ),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.UniqueConstraint(
                fields=("character", "key"), name="one_note"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("campaign", "user"), name="one_membership"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                condition=models.Q(("role", "gm")), fields=("campaign",), name="one_gm"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                fields=("scene", "position"), name="one_per_place"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                fields=("author", "submission"), name="one_per_submission"
            ),
        ),
        migrations.AddConstraint(
            model_name="grant",
            constraint=models.UniqueConstraint(
                fields=("audience", "key"), name="one_grant"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                fields=("campaign", "seq"), name="one_chain"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                fields=("member", "scene", "page"), name="one_draft"
            ),
        ),
        migrations.AddIndex(
            model_name="cue",
            index=models.Index(fields=["kind", "due_at"], name="cue_deadline"),
        ),
        migrations.AddField(
            model_name="combatant",
            name="fight",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="combatants",
                to="games.fight",
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="opponent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="characters.character",
            ),
        ),
        migrations.AddConstraint(
            model_name="casting",
            constraint=models.CheckConstraint(
                check=models.Q(("is_npc", False), ("player", None), _connector="OR"),
                name="npc_has_no_player",
            ),
        ),
        migrations.AddField(
            model_name="call",
            name="opponent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="characters.character",
            ),
        ),
        migrations.AddConstraint(
            model_name="bookmark",
            constraint=models.UniqueConstraint(
                fields=("member", "scene"), name="one_bookmark"
            ),
        ),
        migrations.AddConstraint(
            model_name="audience",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)),
                fields=("scene",),
                name="one_current_audience",
            ),
        ),
        migrations.AddField(
            model_name="application",
            name="member",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="application",
                to="games.membership",
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.CheckConstraint(
                check=models.Q(
                    ("deleted_by", ""), ("restores_to__isnull", False), _connector="OR"
                ),
                name="deleted_post_can_be_restored",
            ),
        ),
        migrations.AddConstraint(
            model_name="combatant",
            constraint=models.UniqueConstraint(
                fields=("fight", "character"), name="one_combatant"
            ),
        ),
    ]
