from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from characters.ids import ID_LENGTH, RandomIdModel
from games.models.campaigns import Campaign
from games.models.constraints import build_choice_constraint


class SceneKind(models.TextChoices):
    STORY = "story"
    TALK = "talk"
    APPLICATION = "application"


class Scene(RandomIdModel):
    """A thread of posts and rolls: part of the story, table talk or an application."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    kind = models.CharField(max_length=12, choices=SceneKind.choices)
    title = models.CharField(_("title"), max_length=120)
    position = models.PositiveIntegerField()
    is_closed = models.BooleanField(_("closed"), default=False)
    # The table reads it as ever, and the public does not.
    is_excluded_from_archive = models.BooleanField(default=False)
    # Game seconds, which only the GM moves on.
    clock = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            build_choice_constraint("valid_scene_kind", kind=SceneKind.values)
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_story(self) -> bool:
        return self.kind == SceneKind.STORY


class AudienceKind(models.TextChoices):
    EVERYONE = "everyone", _("Everyone in the scene")
    PRESENT = "present", _("Those present")
    CHOSEN = "chosen", _("Chosen characters")
    # A post with no open text: the readers of its passages, who are not named.
    PASSAGES = "passages", _("Secret")
    GM = "gm", _("GM only")
    BLIND = "blind", _("Blind: GM only")


class Audience(RandomIdModel):
    """Who reads something: whoever holds a key that one of its grants names."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="audiences")
    kind = models.CharField(max_length=10, choices=AudienceKind.choices)
    # The recipients of a whisper, by the names they had then.
    label = models.TextField(blank=True)
    # What "everyone in the scene" means now. Earlier posts keep earlier audiences.
    is_current = models.BooleanField(default=False)

    class Meta:
        constraints = [
            build_choice_constraint("valid_audience_kind", kind=AudienceKind.values),
            models.UniqueConstraint(
                name="one_current_audience",
                fields=["scene"],
                condition=Q(is_current=True),
            ),
        ]


class Grant(models.Model):
    audience = models.ForeignKey(
        Audience, models.CASCADE, related_name="grants", db_index=False
    )
    # One of `Viewer.keys`.
    key = models.CharField(max_length=ID_LENGTH)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_grant", fields=["audience", "key"])
        ]
