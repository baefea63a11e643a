"""Moderation. The administrator has no sight into a campaign beyond the public's."""
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from games.access.visibility import select_moderated_posts
from games.actions.campaigns.deletion import delete_campaign
from games.actions.campaigns.settings import allow_publishing, block_publishing
from games.actions.members.membership import transfer_gm_role
from games.actions.reports import set_taken_down
from games.markup.render import extract_plain_text
from games.models.campaigns import Campaign
from games.models.members import Membership, Role
from games.models.posts import Post
from games.selectors.campaigns import annotate_members
from games.web.admin.read_only import ReadOnlyAdmin


class CampaignModerationForm(forms.ModelForm):
    successor = forms.ModelChoiceField(
        Membership.objects.none(),
        label=_("Give the GM's seat to"),
        required=False,
        help_text=_("For a GM who has vanished. The whole table is told."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        members = self.instance.memberships.filter_participants().exclude(role=Role.GM)
        self.fields["successor"].queryset = members  # type: ignore[attr-defined]


@admin.register(Campaign)
class CampaignAdmin(admin.ModelAdmin):
    form = CampaignModerationForm
    list_display = [
        "title",
        "gm",
        "status",
        "is_public",
        "is_publishing_blocked",
        "created_at",
    ]
    list_filter = ["status", "is_public", "is_publishing_blocked"]
    search_fields = ["title"]
    ordering = ["-created_at"]
    readonly_fields = ["title", "gm", "status", "is_public"]
    fields = [*readonly_fields, "is_publishing_blocked", "successor"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Campaign]:
        return annotate_members(Campaign.objects.filter(is_deleted=False))

    @admin.display(description=_("GM"))
    def gm(self, campaign: Any) -> str | None:
        return campaign.gm_name

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str) -> bool:
        """Django would filter by any column, and so let a pitch be guessed."""
        return lookup.removesuffix("__exact") in self.list_filter

    def save_model(
        self, request: HttpRequest, obj: Any, form: Any, change: Any
    ) -> None:
        if obj.is_publishing_blocked:
            block_publishing(obj)
        else:
            allow_publishing(obj)
        if successor := form.cleaned_data["successor"]:
            transfer_gm_role(successor, by_administrator=True)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every scene and character that goes with the campaign."""
        return [str(campaign) for campaign in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Campaign) -> None:
        delete_campaign(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for campaign in queryset:
            delete_campaign(campaign)


@admin.register(Post)
class PublicPostAdmin(ReadOnlyAdmin):
    # Not the last writer or time: an edit to a secret passage changes those.
    list_display = ["excerpt", "campaign", "author", "posted_at", "deleted_by"]
    list_select_related = ["item__scene__campaign", "item__author"]
    # Never `text` or `notes`: they hold the secret passages too.
    search_fields = ["=item__id", "html", "notes_html"]
    ordering = ["-item__created_at"]
    fields = ["words"]
    actions = ["take_down", "put_back"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Post]:
        # A writer may delete a post between its listing and the action on it.
        return select_moderated_posts(
            selected_ids=request.POST.getlist(ACTION_CHECKBOX_NAME)
        )

    @admin.display(description=_("Post"))
    def excerpt(self, post: Post) -> str:
        # Truncator normalises the whole text, in quadratic time at worst.
        return Truncator(self.words(post)[:500]).chars(100)

    @admin.display(description=_("Post"))
    def words(self, post: Post) -> str:
        return extract_plain_text(post.html + post.notes_html)

    @admin.display(description=_("campaign"))
    def campaign(self, post: Post) -> str:
        return post.item.scene.campaign.title

    @admin.display(description=_("written by"))
    def author(self, post: Post) -> str:
        return post.item.author.name

    @admin.display(description=_("written"))
    def posted_at(self, post: Post) -> datetime:
        return post.item.created_at

    @admin.action(description=_("Take down the selected posts"))
    def take_down(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        for post in posts:
            set_taken_down(post.item, is_down=True)

    @admin.action(description=_("Put the selected posts back"))
    def put_back(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        for post in posts:
            set_taken_down(post.item, is_down=False)
