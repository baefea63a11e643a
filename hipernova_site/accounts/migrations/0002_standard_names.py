import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.RenameModel("Letter", "AccountEmail"),
        migrations.RenameField("user", "has_news", "has_unread_notifications"),
        migrations.AlterField(
            model_name="accountemail",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="account_emails",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
