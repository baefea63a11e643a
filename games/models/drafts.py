from django.conf import settings
from django.db import models
from django.http import QueryDict

from characters.ids import RandomIdModel
from games.models.members import Membership
from games.models.scenes import Scene


class Draft(RandomIdModel):
    """What one open page's composer holds. No page overwrites another's."""

    member = models.ForeignKey(
        Membership, models.CASCADE, related_name="drafts", db_index=False
    )
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="drafts")
    page = models.CharField(max_length=32)
    # The composer's fields, URL-encoded.
    form = models.TextField()
    # Of its text and notes.
    digest = models.CharField(max_length=64)
    # Such a draft is listed under the composer, and not put back into it.
    resembles_post = models.BooleanField(default=False)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_draft", fields=["member", "scene", "page"]
            )
        ]

    @property
    def typed(self) -> QueryDict:
        return QueryDict(self.form, mutable=True)

    @property
    def text_and_notes(self) -> str:
        return f"{self.typed.get('text', '')} {self.typed.get('notes', '')}"


class FormDraft(models.Model):
    """The unsent changes to a form with long text, other than the composer."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="form_drafts",
        db_index=False,
    )
    # The page's path and the name of the form's first long field.
    key = models.CharField(max_length=200)
    # JSON that only the browser reads: each changed field's values, by its name.
    values = models.TextField(max_length=300_000, blank=True)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_form_draft", fields=["user", "key"])
        ]
