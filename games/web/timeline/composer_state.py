"""What the composer holds when its page is drawn."""
from dataclasses import dataclass

from django.http import HttpRequest, QueryDict

from games.access.scene_context import SceneContext
from games.access.visibility import select_visible_items
from games.actions.drafts.post_drafts import compute_digest
from games.models.drafts import Draft
from games.models.posts import Post
from games.models.scenes import AudienceKind
from games.selectors.posts.quoting import build_quote


@dataclass(frozen=True)
class ComposerState:
    typed: QueryDict
    # The digest of the draft that it goes on from.
    base: str
    restored: Draft | None
    other_drafts: list[Draft]


def _set_recipients(typed: QueryDict, recipients: set[str]) -> None:
    """A whisper that is half written gains no readers."""
    if typed.get("audience") in (AudienceKind.CHOSEN, AudienceKind.GM):
        recipients &= set(typed.getlist("recipients"))
    typed["audience"] = AudienceKind.CHOSEN if recipients else AudienceKind.GM
    typed.setlist("recipients", sorted(recipients))


def _add_quote(typed: QueryDict, scene_context: SceneContext, item_id: str) -> None:
    items = select_visible_items(scene_context.viewer).filter(scene=scene_context.scene)
    if item_id.isalnum() and (
        post := Post.objects.filter(pk=item_id, item__in=items).first()
    ):
        quoted = build_quote(scene_context, post)
        if quoted.recipients is not None:
            _set_recipients(typed, set(quoted.recipients))
        if quoted.markup.strip() not in typed.get("text", ""):
            typed["text"] = f"{typed.get('text', '')}\n\n{quoted.markup}".lstrip()


def build_composer_state(
    request: HttpRequest,
    scene_context: SceneContext,
    drafts: list[Draft],
    last_voice: str,
) -> ComposerState:
    if request.method == "POST":
        typed: QueryDict = request.POST
    else:
        asked = [draft for draft in drafts if draft.pk == request.GET.get("draft")]
        candidates = asked or [draft for draft in drafts if not draft.resembles_post]
        typed = candidates[0].typed if candidates else QueryDict(mutable=True)
        typed["voice"] = request.GET.get("voice") or typed.get("voice") or last_voice
    base = compute_digest(typed.get("text", ""), typed.get("notes", ""))
    if request.method != "POST" and "quote" in request.GET:
        _add_quote(typed, scene_context, str(request.GET["quote"]))
    restored = next((draft for draft in drafts if draft.digest == base), None)
    return ComposerState(typed, base, restored, [d for d in drafts if d != restored])
