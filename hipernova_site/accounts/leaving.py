"""Deleting an account. Its posts and rolls stay in their stories, without its name."""
from typing import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from games.actions.members.erasure import delete_member_data, list_titles_needing_gm
from games.realtime import events
from hipernova_site.accounts.models import User


@transaction.atomic
def require_remaining_administrator(users: Iterable[User]) -> None:
    """Raise ValidationError if no active administrator would be left without `users`.

    It locks the administrators' rows, so two cannot remove each other at once.
    """
    administrators = User.objects.filter(is_superuser=True, is_active=True)
    active = set(administrators.select_for_update(no_key=True).order_by("pk"))
    if active and active <= set(users):
        raise ValidationError(_("Appoint another administrator first."))


def check_can_leave(user: User) -> None:
    require_remaining_administrator([user])
    if titles := list_titles_needing_gm(user.pk):
        raise ValidationError(
            _("Hand over the GM's seat first, in: %(titles)s."),
            params={"titles": ", ".join(titles)},
        )


@transaction.atomic
def delete_account(user: User) -> None:
    require_remaining_administrator([user])
    for member in user.memberships.all():
        delete_member_data(member)
    events.publish_credentials_changed(user.pk)
    user.delete()
