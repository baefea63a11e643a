from django.contrib.auth.views import redirect_to_login
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.access.lookups import (
    access_as_participant,
    access_campaign,
    access_campaign_character,
    access_member,
)
from games.access.member_permissions import (
    require_leave_permission,
    require_manageable_member,
)
from games.access.permissions import require_gm, require_primary_gm
from games.access.viewer import get_viewer
from games.actions.members import membership as actions
from games.models.members import Invitation, Role
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    handle_button_post,
    render_form_page,
)
from games.web.members.forms import AbsenceForm, InvitationForm, RoleForm


def list_members(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    campaign = viewer.campaign
    table = campaign.memberships.filter_participants().order_by("joined_at")
    own_membership = campaign.memberships.get(pk=viewer.member_id)
    invitations = (
        campaign.invitations.filter_valid()
        .select_related("character")
        .order_by("created_at")
    )
    gm_transfers = campaign.gm_transfers.select_related("former", "successor")
    context = {
        "viewer": viewer,
        "own_membership": own_membership,
        "members": sorted(table, key=lambda member: Role.values.index(member.role)),
        "invitations": invitations if viewer.is_gm else [],
        "unclaimed": actions.select_unclaimed_characters(campaign).select_related(
            "character", "player"
        ),
        "gm_transfers": gm_transfers.order_by("created_at"),
    }
    return render(request, "members/members.html", context)


@require_POST
def invite(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    require_gm(viewer)
    form = InvitationForm(request.POST)
    if form.is_valid():
        key = get_idempotency_key(request, form.cleaned_data)
        actions.invite(viewer, idempotency_key=key, **form.cleaned_data)
    return redirect("members", campaign_id)


@require_POST
def revoke(request: HttpRequest, campaign_id: str, invitation_id: str) -> HttpResponse:
    actions.revoke_invitation(
        access_as_participant(request.user, campaign_id), invitation_id
    )
    return redirect("members", campaign_id)


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = get_object_or_404(Invitation.objects.filter_valid(), token=token)
    is_seated = get_viewer(invitation.campaign, request.user).is_participant
    if is_seated and not invitation.character:
        return redirect("campaign", invitation.campaign_id)
    if request.method != "POST":
        return render(request, "members/join.html", {"invitation": invitation})
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    actions.accept_invitation(request.user, invitation)
    return redirect("campaign", invitation.campaign_id)


def change_role(request: HttpRequest, member_id: str) -> HttpResponse:
    viewer, member = access_member(request.user, member_id)
    require_manageable_member(viewer, member)
    form = build_form(request, RoleForm, viewer=viewer, initial={"role": member.role})
    back = reverse("members", args=[member.campaign_id])
    if form.is_valid():
        actions.change_role(viewer, member, **form.cleaned_data)
        return redirect(back)
    return render_form_page(
        request, form, viewer=viewer, title=member.name, cancel=back
    )


def remove(request: HttpRequest, member_id: str) -> HttpResponse:
    viewer, member = access_member(request.user, member_id)
    require_manageable_member(viewer, member)
    back = reverse("members", args=[member.campaign_id])
    if request.method == "POST":
        actions.remove_member(viewer, member)
        return redirect(back)
    return render_form_page(
        request,
        Form(),
        viewer=viewer,
        title=_("Remove %(name)s") % {"name": member.name},
        intro=_("Their posts stay, and their characters wait for a new player."),
        submit=_("Remove"),
        cancel=back,
    )


def confirm_gm_transfer(request: HttpRequest, member_id: str) -> HttpResponse:
    viewer, member = access_member(request.user, member_id)
    require_primary_gm(viewer)
    back = reverse("members", args=[member.campaign_id])
    if request.method == "POST":
        actions.offer_gm_role(viewer, member)
        return redirect(back)
    return render_form_page(
        request,
        Form(),
        viewer=viewer,
        title=_("Make %(name)s the GM") % {"name": member.name},
        intro=_("They will see every secret and run the table. You stay as co-GM."),
        submit=_("Hand over the seat"),
        cancel=back,
    )


@handle_button_post
def invite_to_claim(request: HttpRequest, character_id: str) -> str:
    viewer, campaign_character = access_campaign_character(request.user, character_id)
    actions.invite_to_claim(viewer, campaign_character)
    return reverse("members", args=[viewer.campaign.pk])


@handle_button_post
def set_naming(request: HttpRequest, campaign_id: str) -> str:
    viewer = access_as_participant(request.user, campaign_id)
    actions.choose_naming(viewer, is_named="named" in request.POST)
    return reverse("members", args=[campaign_id])


def edit_absence(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    member = viewer.campaign.memberships.get(pk=viewer.member_id)
    initial = vars(member) if member.has_absence else {}
    form = build_form(request, AbsenceForm, initial=initial)
    if form.is_valid():
        actions.declare_absence(viewer, **form.cleaned_data)
        return redirect("members", campaign_id)
    return render_form_page(request, form, viewer=viewer, title=_("I will be away"))


def leave(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    require_leave_permission(viewer)
    if request.method == "POST":
        actions.leave(viewer)
        return redirect("home")
    if not viewer.is_participant:
        title = _("Withdraw your application")
        return render_form_page(
            request, Form(), viewer=viewer, title=title, submit=title
        )
    return render_form_page(
        request,
        Form(),
        viewer=viewer,
        title=_("Leave the campaign"),
        intro=_("Your posts stay, and your characters wait for a new player."),
        submit=_("Leave"),
    )
