from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.access.lookups import access_as_participant, access_scene
from games.access.permissions import require_gm
from games.access.scene_context import SceneContext
from games.access.viewer import Viewer, get_viewer
from games.access.visibility import (
    select_visible_handouts,
    select_visible_scenes,
    select_visible_sheets,
)
from games.actions.handouts import get_possible_readers
from games.models.members import Role
from games.selectors.dashboard import build_dashboard, get_standings
from games.web.timeline.views import load_requested_page


def show_dashboard(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    require_gm(viewer)
    return render(
        request,
        "dashboard/dashboard.html",
        {"viewer": viewer, **build_dashboard(viewer)},
    )


def show_preparation(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    require_gm(viewer)
    npcs = select_visible_sheets(viewer).filter(is_npc=True, is_extra=False)
    handouts = select_visible_handouts(viewer).defer("text", "html").order_by("title")
    context = {
        "viewer": viewer,
        "npcs": get_standings(viewer, npcs).values(),
        "handouts": handouts.prefetch_related("grants"),
        "readers": get_possible_readers(viewer),
    }
    return render(request, "dashboard/preparation.html", context)


def show_scene_as(request: HttpRequest, scene_id: str) -> HttpResponse:
    """A scene through a member's eyes or, with an empty `member`, the public's."""
    viewer, scene = access_scene(request.user, scene_id)
    require_gm(viewer)
    members = viewer.campaign.memberships.filter_participants().order_by("name")
    first_player = next((each.pk for each in members if each.role == Role.PLAYER), "")
    member_id = request.GET.get("member", first_player)
    member = next((each for each in members if each.pk == member_id), None)
    other = Viewer(viewer.campaign)
    if member and member.user:
        other = get_viewer(viewer.campaign, member.user)
    context = {"viewer": viewer, "scene": scene, "members": members, "member": member}
    if select_visible_scenes(other).filter(pk=scene_id).exists():
        page = load_requested_page(request, other, scene)
        context |= {"other": SceneContext(other, scene), "page": page}
    return render(request, "dashboard/view_as.html", context)
