"""Drafts of the other forms with long text, for static/js/form-drafts.js."""
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from games.actions.storage import require_free_space
from games.models.drafts import FormDraft

MAX_FORM_DRAFTS = 50
LIFETIME = timedelta(days=30)


@transaction.atomic
def save_form_draft(user: Any, *, key: str, values: str) -> None:
    """Empty `values` delete the draft. Past MAX_FORM_DRAFTS, the oldest is deleted."""
    if not values:
        user.form_drafts.filter(key=key).delete()
        return
    require_free_space()
    user.form_drafts.update_or_create(key=key, defaults={"values": values})
    newest = user.form_drafts.order_by("-saved_at").values("pk")[:MAX_FORM_DRAFTS]
    user.form_drafts.exclude(pk__in=newest).delete()


def delete_expired_form_drafts() -> None:
    FormDraft.objects.filter(saved_at__lt=timezone.now() - LIFETIME).delete()
