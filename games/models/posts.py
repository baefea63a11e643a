from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.ids import RandomIdModel
from games.models.constraints import build_choice_constraint
from games.models.members import Membership
from games.models.pictures import Picture
from games.models.scenes import Audience
from games.models.timeline import Item


class Version(models.Model):
    """What a post said at some time, as typed and as rendered."""

    text = models.TextField(_("Post"))
    # Without its secret passages.
    html = models.TextField()
    notes = models.TextField(_("Game notes"), blank=True)
    notes_html = models.TextField(blank=True)
    writer = models.ForeignKey(
        Membership, models.RESTRICT, related_name="+", verbose_name=_("written by")
    )
    written_at = models.DateTimeField(_("written"), default=timezone.now)

    class Meta:
        abstract = True


class Deleter(models.TextChoices):
    AUTHOR = "author", _("Deleted by its author")
    GM = "gm", _("Deleted by the GM")
    ADMINISTRATOR = "administrator", _("Taken down by the administrator")


class Post(Version):
    item = models.OneToOneField(
        Item, models.CASCADE, primary_key=True, related_name="post"
    )
    # The readers that were asked for. A post that is all passages has fewer.
    addressed_to = models.ForeignKey(
        Audience, models.RESTRICT, related_name="addressed_posts"
    )
    # Of its open text, notes aside.
    word_count = models.PositiveIntegerField(default=0)
    has_passages = models.BooleanField(default=False)
    # Its inline rolls, by the number in their token: each one's result and card.
    rolls = models.JSONField(default=dict)
    # Deleting narrows the item to its author and the GMs, so that no query needs a
    # second rule to leave deleted posts out.
    deleted_by = models.CharField(
        _("deleted"), max_length=15, choices=Deleter.choices, blank=True
    )
    # Who had deleted it already when the administrator took it down.
    previous_deleter = models.CharField(
        max_length=15, choices=Deleter.choices, blank=True
    )
    restores_to = models.ForeignKey(
        Audience, models.RESTRICT, null=True, related_name="deleted_posts"
    )
    # Once a GM has chosen the readers, the author cannot widen them again.
    is_addressed_by_gm = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("public post")
        verbose_name_plural = _("public posts")
        constraints = [
            build_choice_constraint("valid_deleter", deleted_by=["", *Deleter.values]),
            models.CheckConstraint(
                name="deleted_post_can_be_restored",
                check=Q(deleted_by="") | Q(restores_to__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return str(self.pk)


class Revision(RandomIdModel, Version):
    """A replaced version. It keeps its readers, whoever the post reaches later."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions")
    audience = models.ForeignKey(Audience, models.RESTRICT, related_name="revisions")
    # Those who can tell it from the next version.
    changed_for = models.ForeignKey(Audience, models.RESTRICT, related_name="changes")


class Part(models.Model):
    """A post's open text, or one of its passages."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="parts")
    # Zero for the open text.
    number = models.PositiveSmallIntegerField()
    # A passage's readers, among those of the post, and their names as typed.
    audience = models.ForeignKey(
        Audience, models.RESTRICT, null=True, related_name="passages"
    )
    names = models.TextField(blank=True)
    # Set on a passage of an earlier version.
    revision = models.ForeignKey(
        Revision, models.CASCADE, null=True, related_name="parts"
    )
    # What the full-text index holds. See games/models/search_index.py.
    words = models.TextField(blank=True)
    pictures = models.ManyToManyField(Picture, related_name="parts")
