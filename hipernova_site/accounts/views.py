from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import Resolver404, resolve, reverse_lazy
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.models.members import Invitation
from games.realtime import events
from games.web.common.helpers import (
    build_form,
    get_next_url,
    render_form_page,
    report_errors_on,
)
from hipernova_site.accounts import actions, forms, leaving, throttle
from hipernova_site.accounts.known_browsers import mark_known_browser
from hipernova_site.accounts.mail import (
    confirm_address,
    request_confirmation,
    send_password_resets,
)
from hipernova_site.accounts.models import SignupInvitation
from hipernova_site.accounts.own_data import iter_own_data
from hipernova_site.accounts.throttle import Limit


def _is_campaign_invitation(path: str) -> bool:
    try:
        match = resolve(path)
    except Resolver404:
        return False
    invitations = Invitation.objects.filter_valid()
    return match.url_name == "join" and invitations.filter(**match.kwargs).exists()


def sign_up(request: HttpRequest, token: str | None = None) -> HttpResponse:
    invitation = None
    if token:
        invitation = get_object_or_404(
            SignupInvitation.objects.filter_valid(), token=token
        )
    elif not (
        settings.SIGNUP_IS_OPEN or _is_campaign_invitation(get_next_url(request))
    ):
        raise PermissionDenied(
            _("Accounts here are by invitation. Ask a GM for a link.")
        )
    form = build_form(request, forms.SignupForm)
    if form.is_valid():
        with report_errors_on(form):
            throttle.consume_attempts(
                Limit(("signup", throttle.get_client(request)), tries=100)
            )
            user = form.instance
            user.language = translation.get_language()
            user.set_password(form.cleaned_data["password"])
            actions.open_account(user, invitation)
            request_confirmation(user)
            auth.login(request, user)
            return mark_known_browser(redirect(get_next_url(request)), user.username)
    is_first = invitation and invitation.makes_administrator
    title = _("Create the administrator") if is_first else _("Sign up")
    return render_form_page(request, form, title=title, submit=_("Create the account"))


def login(request: HttpRequest) -> HttpResponse:
    form = forms.LoginForm(request, request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.get_user()
        auth.login(request, user)
        return mark_known_browser(redirect(get_next_url(request)), user.get_username())
    response = render_form_page(
        request, form, "accounts/login.html", next=get_next_url(request)
    )
    if form.has_error(NON_FIELD_ERRORS, throttle.THROTTLED):
        response.status_code = 429
    return response


@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    user_id: Any = request.user.pk
    auth.logout(request)
    if user_id:
        events.publish_credentials_changed(user_id)
    response = redirect("home")
    # The Back button must not show the next person what this one could read.
    response["Clear-Site-Data"] = '"cache"'
    return response


@login_required
def edit_preferences(request: HttpRequest) -> HttpResponse:
    form = build_form(request, forms.PreferencesForm, instance=request.user)
    if form.is_valid():
        user = form.instance
        user.is_email_confirmed &= "email" not in form.changed_data
        with report_errors_on(form), translation.override(user.language):
            if "email" in form.changed_data or "confirm" in request.POST:
                throttle.consume_attempts(Limit(("confirm", str(user.pk)), tries=5))
                request_confirmation(user)
            user.save(update_fields=["is_email_confirmed", *form.fields])
            messages.success(request, _("Saved."))
            return redirect("preferences")
    return render_form_page(
        request, form, "accounts/preferences.html", sends_mail=settings.SENDS_MAIL
    )


@login_required
def confirm_email(request: HttpRequest, token: str) -> HttpResponse:
    user: Any = request.user
    if confirm_address(user, token):
        messages.success(request, _("Your address is confirmed."))
    else:
        messages.error(request, _("That link has expired, or is for another account."))
    return redirect("mailing")


@login_required
def download(request: HttpRequest) -> StreamingHttpResponse:
    user: Any = request.user
    return StreamingHttpResponse(
        iter_own_data(user),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="hipernova.json"'},
    )


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    form = build_form(request, forms.DeletionForm, user=user)
    if form.is_valid():
        with report_errors_on(form):
            leaving.check_can_leave(user)
            leaving.delete_account(user)
            auth.logout(request)
            return redirect("home")
    return render_form_page(
        request,
        form,
        title=_("Delete my account"),
        intro=_(
            "Your posts and rolls stay in their stories, without your name. Your "
            "drafts, your own notes and the campaigns that nobody else ever joined are "
            "deleted. This cannot be undone."
        ),
        submit=_("Delete my account"),
        cancel=reverse_lazy("preferences"),
    )


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    form = PasswordChangeForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        events.publish_credentials_changed(user.pk)
        messages.success(request, _("Your password has changed."))
        return redirect("preferences")
    return render_form_page(request, form, title=_("Change your password"))


def reset_password(request: HttpRequest) -> HttpResponse:
    form = build_form(request, forms.PasswordResetForm)
    if settings.SENDS_MAIL and form.is_valid():
        address = form.cleaned_data["email"]
        with report_errors_on(form):
            throttle.consume_attempts(
                Limit(("reset", address.lower()), tries=3),
                Limit(("reset from", throttle.get_client(request)), tries=20),
            )
            send_password_resets(address)
            messages.success(
                request,
                _("If an account has confirmed that address, a link is on its way."),
            )
            return redirect("login")
    return render_form_page(
        request, form, "accounts/reset.html", sends_mail=settings.SENDS_MAIL
    )


class SetPasswordView(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    post_reset_login = True
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        events.publish_credentials_changed(form.user.pk)
        messages.success(self.request, _("Your password has changed."))
        return mark_known_browser(response, form.user.username)
