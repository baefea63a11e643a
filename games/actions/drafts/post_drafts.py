import hashlib
from typing import Callable

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _

from characters.compiled_query import compile_query
from games.access.permissions import require_member
from games.access.viewer import Viewer
from games.actions.locking import lock_for_private_write
from games.actions.storage import require_free_space
from games.core.cursors import parse_cursor
from games.models.drafts import Draft
from games.models.scenes import Scene
from games.selectors.drafts import get_own_later_texts, is_contained, is_similar

MAX_DRAFTS = 20
_ENDS = 15
_FIELDS = ("text", "notes", "voice", "alias", "audience", "recipients", "seen")


def compute_digest(text: str, notes: str) -> str:
    words = [each.replace("\r\n", "\n").strip() for each in (text, notes)]
    return hashlib.sha256(repr(words).encode()).hexdigest()


@compile_query
def _select_drafts(*, member_id: str, scene_id: str) -> QuerySet[Draft]:
    return Draft.objects.filter(member=member_id, scene=scene_id).order_by("-saved_at")


def list_drafts(viewer: Viewer, scene: Scene) -> list[Draft]:
    """Nobody else reads them, the GM included."""
    member_id = viewer.member_id
    return _select_drafts(member_id=member_id, scene_id=scene.pk) if member_id else []


def discard_drafts(
    viewer: Viewer, scene: Scene, is_spent: Callable[[Draft], bool]
) -> None:
    for draft in filter(is_spent, list_drafts(viewer, scene)):
        draft.delete()


def save_draft(viewer: Viewer, scene: Scene, typed: QueryDict) -> None:
    with lock_for_private_write(viewer, scene) as viewer:
        # Even in a closed scene: the words may be wanted elsewhere.
        require_member(viewer)
        text, notes = typed.get("text", ""), typed.get("notes", "")
        digest = compute_digest(text, notes)
        delete_draft(viewer, scene, typed)
        discard_drafts(viewer, scene, lambda draft: draft.digest == digest)
        if not (text.strip() or notes.strip()):
            return
        read_to = parse_cursor(typed.get("read_to", "")) or 0
        published = get_own_later_texts(viewer, scene, read_to)
        if any(is_contained(f"{text} {notes}", post) for post in published):
            return
        if len(list_drafts(viewer, scene)) >= MAX_DRAFTS:
            raise PermissionDenied(_("This scene has too many drafts. Discard some."))
        require_free_space()
        form = QueryDict(mutable=True)
        for name in _FIELDS:
            form.setlist(name, typed.getlist(name))
        scene.drafts.create(
            member_id=viewer.member_id,
            page=_get_page_id(typed) or digest[:32],
            form=form.urlencode(),
            digest=digest,
            resembles_post=any(
                is_similar(f"{text} {notes}", post) for post in published
            ),
        )


def _get_page_id(typed: QueryDict) -> str:
    return "".join(filter(str.isalnum, typed.get("draft_page", "")))[:32]


def _is_continuation(draft: Draft, typed: QueryDict) -> bool:
    old, new = (
        f"{each.get('text', '')} {each.get('notes', '')}".replace("\r", "").strip()
        for each in (draft.typed, typed)
    )
    return old[:_ENDS] in new or old[-_ENDS:] in new


def delete_draft(viewer: Viewer, scene: Scene, typed: QueryDict) -> None:
    """A page's own draft, and the one that it went on from.

    That one stays if it was cleared away to write something else: it may be another
    tab's, or be wanted later.
    """
    page, base = _get_page_id(typed), typed.get("draft_base")
    discard_drafts(
        viewer,
        scene,
        lambda draft: draft.page == page
        or (draft.digest == base and _is_continuation(draft, typed)),
    )


def resolve_published_drafts(
    viewer: Viewer, scene: Scene, text: str, notes: str
) -> None:
    """Delete the drafts that a new post holds whole, and flag the similar ones."""
    post = f"{text} {notes}"
    for draft in list_drafts(viewer, scene):
        if is_contained(draft.text_and_notes, post):
            draft.delete()
        elif is_similar(draft.text_and_notes, post):
            scene.drafts.filter(pk=draft.pk).update(resembles_post=True)
