from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models.constraints import build_choice_constraint
from games.models.members import Membership, Role
from games.models.scenes import Scene


class Answer(models.TextChoices):
    PENDING = "pending", _("Waiting for an answer")
    ACCEPTED = "accepted", _("Accepted")
    DECLINED = "declined", _("Declined")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class ApplicationManager(models.Manager["Application"]):
    def filter_answerable(self) -> models.QuerySet["Application"]:
        """Those whose applicant is still here, and has no seat yet."""
        return self.exclude(answer=Answer.ACCEPTED).filter(
            member__in=Membership.objects.filter_current(),
            member__role__in=(Role.APPLICANT, Role.SPECTATOR),
        )

    def filter_waiting(self) -> models.QuerySet["Application"]:
        return self.filter_answerable().filter(answer=Answer.PENDING)


class Application(models.Model):
    scene = models.OneToOneField(
        Scene, models.CASCADE, primary_key=True, related_name="application"
    )
    member = models.OneToOneField(
        Membership, models.CASCADE, related_name="application"
    )
    character_name = models.CharField(max_length=60)
    answer = models.CharField(
        max_length=10, choices=Answer.choices, default=Answer.PENDING
    )

    objects = ApplicationManager()

    class Meta:
        constraints = [
            build_choice_constraint("valid_application_answer", answer=Answer.values)
        ]
