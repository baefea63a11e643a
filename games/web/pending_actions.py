from django.http import HttpRequest
from django.urls import reverse

from games.access.lookups import access_item, access_story_scene
from games.actions.pending_actions import passing
from games.actions.pending_actions.reminders import send_reminder
from games.web.common.helpers import handle_button_post


@handle_button_post
def pass_post(request: HttpRequest, scene_id: str, character_id: str) -> str:
    passing.pass_post(*access_story_scene(request.user, scene_id), character_id)
    return f"{reverse('scene', args=[scene_id])}#end"


@handle_button_post
def dismiss(request: HttpRequest, item_id: str) -> str:
    viewer, item = access_item(request.user, item_id)
    passing.dismiss(viewer, item)
    return reverse("dashboard", args=[viewer.campaign.pk])


@handle_button_post
def request_reminder(request: HttpRequest, scene_id: str, character_id: str) -> str:
    viewer, scene = access_story_scene(request.user, scene_id)
    send_reminder(viewer, scene, character_id)
    return reverse("dashboard", args=[viewer.campaign.pk])
