from datetime import timedelta

from django.core.files import File
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from characters.pictures import discard, is_stored
from games.access.scene_context import SceneContext, require_write_access
from games.actions.locking import lock_for_private_write
from games.actions.storage import add_stored_bytes, consume_storage
from games.models.drafts import Draft
from games.models.pictures import Picture

UNUSED_LIFETIME = timedelta(days=30)


def add_picture(scene_context: SceneContext, file: File) -> str:
    """The markup that shows it in a post."""
    with lock_for_private_write(scene_context.viewer, scene_context.scene) as viewer:
        require_write_access(SceneContext(viewer, scene_context.scene))
        consume_storage(viewer, file)
        picture = Picture.objects.create(uploader_id=viewer.member_id, file=file)
    return f"![]({reverse('picture', args=[picture.pk])})"


def discard_unused_pictures() -> None:
    drafts = Draft.objects.filter(
        member=OuterRef("uploader"), form__contains=OuterRef("pk")
    )
    unused = Picture.objects.filter(
        ~Exists(drafts),
        parts=None,
        reports=None,
        created_at__lt=timezone.now() - UNUSED_LIFETIME,
    )
    for picture in unused:
        with transaction.atomic():
            size = picture.file.size if is_stored(picture.file) else 0
            add_stored_bytes(picture.uploader_id, -size)
            discard(picture.file)
            picture.delete()
