from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from hipernova_site.accounts.models import SignupInvitation, User


@transaction.atomic
def get_administrator_invitation() -> SignupInvitation | None:
    """The link that creates the administrator, for as long as the site has none."""
    invitations = SignupInvitation.objects.filter(makes_administrator=True)
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        invitations.delete()
        return None
    unused = (
        SignupInvitation.objects.filter_valid().filter(makes_administrator=True).first()
    )
    return unused or invitations.create(makes_administrator=True)


def check_name_is_free(username: str) -> None:
    if User.objects.filter_by_name(username).exists():
        raise ValidationError(_("That name is taken, whatever its case and accents."))


@transaction.atomic
def open_account(user: User, invitation: SignupInvitation | None) -> None:
    # Again, since hashing the password gave a double click time to get ahead.
    check_name_is_free(user.username)
    if invitation:
        deleted, _kinds = SignupInvitation.objects.filter(pk=invitation.pk).delete()
        if not deleted:
            raise ValidationError(_("This invitation has been used already."))
        user.is_staff = user.is_superuser = invitation.makes_administrator
    user.save()


def build_password_reset_link(user: User) -> str:
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    token = default_token_generator.make_token(user)
    return settings.SITE_URL + reverse("password-set", args=[user_id, token])
