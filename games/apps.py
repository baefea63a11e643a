from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Moderation")

    def ready(self) -> None:
        # `games.models` cannot be imported before the apps are loaded.
        from games.models import search_index, triggers

        pre_migrate.connect(triggers.drop_triggers, sender=self)
        post_migrate.connect(triggers.install_triggers, sender=self)
        post_migrate.connect(search_index.install, sender=self)
