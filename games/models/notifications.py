from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.ids import RandomIdModel
from characters.models import Character
from games.models.handouts import Handout
from games.models.members import Membership
from games.models.scenes import Scene
from games.models.timeline import Item


class Mailable(models.Model):
    """A row of the outbox. Its mail is written when it is sent."""

    mail_due_at = models.DateTimeField(null=True, db_index=True)
    mail_failures = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True


class NoticeKind(models.TextChoices):
    """Of several about one post, the first here is the one that shows."""

    ROLL = "roll", _("A roll is asked of you")
    TURN = "turn", _("It is your turn in the fight")
    NUDGE = "nudge", _("The GM is waiting for you")
    MENTION = "mention", _("You are mentioned")
    REREAD = "reread", _("An edit is worth rereading")
    OWED = "owed", _("You owe a post")
    APPLICATION = "application", _("An application has arrived")
    ANSWERED = "answered", _("Your application has been answered")
    SUBMITTED = "submitted", _("A sheet waits for approval")
    EDITED = "edited", _("A player has changed wounds or points on a sheet")
    JUDGED = "judged", _("The GM has reviewed a sheet")
    HANDOUT = "handout", _("The GM shows you a handout")
    # By mail only. In the site, it is among the unread.
    POST = "post", _("A new post")


class Notice(RandomIdModel, Mailable):
    """It holds no words, so it shows only what its member may see when they look."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=12, choices=NoticeKind.choices)
    scene = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="notices")
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, related_name="+"
    )
    handout = models.ForeignKey(Handout, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(
                name="unread_notices",
                fields=["member", "scene"],
                condition=models.Q(is_read=False),
            )
        ]


class MailFailure(models.Model):
    """Why mail is failing. There is one row at most, until a mail is sent."""

    # Without addresses.
    reason = models.TextField()
    failed_at = models.DateTimeField(auto_now=True)
