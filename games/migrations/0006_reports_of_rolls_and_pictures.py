from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0005_repair_posts_and_drafts")]

    operations = [
        # A post's primary key is its item's, so the stored values stay valid.
        migrations.RenameField("report", "post", "item"),
        migrations.AlterField(
            "report",
            "item",
            models.ForeignKey("games.item", models.CASCADE, related_name="+"),
        ),
        migrations.AddField(
            "report",
            "pictures",
            models.ManyToManyField("games.picture", related_name="reports"),
        ),
        migrations.AddField(
            "campaign", "hidden_reasons", models.JSONField(default=dict)
        ),
    ]
