from typing import Iterable

from games.access.scene_context import AudienceRequest, SceneContext
from games.access.viewer import GM_KEY
from games.models.scenes import Audience, AudienceKind, Grant, Scene


def create_audience(
    scene: Scene,
    kind: str,
    keys: Iterable[str],
    *,
    label: str = "",
    is_current: bool = False,
) -> Audience:
    """The GMs belong to every audience."""
    audience = scene.audiences.create(kind=kind, label=label, is_current=is_current)
    Grant.objects.bulk_create(
        Grant(audience=audience, key=key) for key in {GM_KEY, *keys}
    )
    return audience


def grant(audiences: Iterable[Audience], keys: Iterable[str]) -> None:
    Grant.objects.bulk_create(
        [Grant(audience=audience, key=key) for key in keys for audience in audiences],
        ignore_conflicts=True,
    )


def get_or_create_audience(
    scene_context: SceneContext, voice: str, address: AudienceRequest
) -> Audience:
    """Return the scene's current audience, or a new one for a narrower `address`."""
    if address.kind == AudienceKind.EVERYONE and not address.recipients:
        scene_context.require_no_new_readers(address.seen_id)
        audience_id, kind, _keys = scene_context.everyone
        return Audience(pk=audience_id, scene=scene_context.scene, kind=kind)
    keys = scene_context.get_requested_keys(voice, address)
    label = scene_context.format_names(address.recipients)
    return create_audience(scene_context.scene, address.kind, keys, label=label)
