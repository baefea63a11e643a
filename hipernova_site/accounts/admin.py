from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from games.realtime import events
from hipernova_site.accounts.actions import build_password_reset_link
from hipernova_site.accounts.fields import EmailField
from hipernova_site.accounts.leaving import (
    delete_account,
    require_remaining_administrator,
)
from hipernova_site.accounts.models import SignupInvitation, User

admin.site.unregister(Group)


class UserModerationForm(forms.ModelForm):
    def clean(self) -> None:
        if not (self.cleaned_data["is_active"] and self.cleaned_data["is_superuser"]):
            require_remaining_administrator([self.instance])


@admin.register(User)
class UserAdmin(admin.ModelAdmin):
    form = UserModerationForm
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    search_fields = ["username", "email"]
    ordering = ["username"]
    readonly_fields = ["username", "date_joined", "last_login"]
    fields = [*readonly_fields, "email", "is_active", "is_superuser"]
    formfield_overrides = {models.EmailField: {"form_class": EmailField}}
    actions = ["make_reset_links"]

    @admin.action(description=_("Make a link to choose a new password"))
    def make_reset_links(self, request: HttpRequest, users: QuerySet) -> HttpResponse:
        links = {user.username: build_password_reset_link(user) for user in users}
        for user in users:
            self.log_change(request, user, "Made a password link.")
        return render(request, "accounts/reset_links.html", {"links": links})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str) -> bool:
        """Django would filter by any column, and so let a password hash be guessed."""
        return lookup.removesuffix("__exact") in self.list_filter

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        obstacles = []
        try:
            require_remaining_administrator(objs)
        except ValidationError as error:
            obstacles = error.messages
        return [str(user) for user in objs], {}, set(), obstacles

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for user in queryset:
            self.delete_model(request, user)

    def save_model(
        self, request: HttpRequest, obj: Any, form: Any, change: Any
    ) -> None:
        obj.is_staff = obj.is_superuser
        obj.is_email_confirmed &= "email" not in form.changed_data
        obj.save(update_fields=["is_staff", "is_email_confirmed", *form.changed_data])
        events.publish_credentials_changed(obj.pk)


@admin.register(SignupInvitation)
class SignupInvitationAdmin(admin.ModelAdmin):
    list_display = ["__str__", "address", "created_at"]
    fields = ["note"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return SignupInvitation.objects.filter_valid().filter(makes_administrator=False)

    @admin.display(description=_("Link"))
    def address(self, invitation: SignupInvitation) -> str:
        return invitation.link
