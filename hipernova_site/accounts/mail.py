from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from games.tasks.outbox import send_due
from hipernova_site.accounts.actions import build_password_reset_link
from hipernova_site.accounts.models import AccountEmail, User

CONFIRMATION_LIFETIME = timedelta(days=14)
_SALT = "confirmation"


def _queue(user: User, kind: AccountEmail.Kind) -> None:
    if settings.SENDS_MAIL and user.email:
        user.account_emails.create(kind=kind, mail_due_at=timezone.now())


def send_password_resets(address: str) -> None:
    """An unconfirmed address may be a typo, and so a stranger's."""
    users = User.objects.filter(is_active=True, is_email_confirmed=True)
    for user in users.filter(email__iexact=address):
        _queue(user, AccountEmail.Kind.RESET)


def request_confirmation(user: User) -> None:
    _queue(user, AccountEmail.Kind.CONFIRMATION)


def _claim(user: User) -> list:
    return [user.pk, salted_hmac(_SALT, user.email).hexdigest()[:16]]


def confirm_address(user: User, token: str) -> bool:
    """Its own user must follow the link: a stranger who got it by mistake cannot."""
    try:
        claim = signing.loads(token, salt=_SALT, max_age=CONFIRMATION_LIFETIME)
    except signing.BadSignature:
        return False
    if claim == _claim(user):
        User.objects.filter(pk=user.pk, email=user.email).update(
            is_email_confirmed=True
        )
    return claim == _claim(user)


def _compose(account_emails: list[AccountEmail]) -> EmailMessage | None:
    (account_email,) = account_emails
    user = account_email.user
    if not (user.email and user.is_active):
        return None
    if account_email.kind == AccountEmail.Kind.RESET:
        # The address may have changed since the link was asked for.
        if not user.is_email_confirmed:
            return None
        link = build_password_reset_link(user)
    else:
        token = signing.dumps(_claim(user), salt=_SALT)
        link = settings.SITE_URL + reverse("email-confirm", args=[token])
    with translation.override(user.language):
        context = {"name": user.username, "link": link}
        body = render_to_string(f"accounts/{account_email.kind}.txt", context)
        return EmailMessage(account_email.get_kind_display(), body, to=[user.email])


def send_account_emails() -> None:
    send_due(AccountEmail.objects.all(), "pk", _compose)


def delete_sent_emails() -> None:
    AccountEmail.objects.filter(mail_due_at=None).delete()
