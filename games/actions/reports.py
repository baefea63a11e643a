"""Reporting a post or a roll's reason, and what the administrator can do about it."""
import json
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import select_visible_pictures
from games.actions.locking import lock_campaign, lock_for_private_write
from games.actions.posts.deleting import soft_delete_post, undo_take_down
from games.actions.posts.parts import find_picture_ids
from games.markup.render import extract_plain_text
from games.models.dice import Entry
from games.models.posts import Deleter
from games.models.reports import Report
from games.models.timeline import Item
from games.realtime import events
from games.selectors.posts.versions import get_history


def _get_reason(entry: Entry) -> str:
    return json.loads(entry.body).get("reason", "")


def require_reportable(item: Item) -> None:
    if not (hasattr(item, "post") or _get_reason(item.roll.entry)):
        raise PermissionDenied(_("This roll has no text to report."))


def _find_reason_source(item: Item) -> Item:
    """The card on which `item`'s reason was typed: an answer repeats its request's."""
    entry = item.roll.entry
    seq = json.loads(entry.body).get("entry")
    source = Entry.objects.filter(campaign=entry.campaign_id, seq=seq).first()
    if source and source.item and _get_reason(source) == _get_reason(entry):
        return source.item
    return item


def create_report(viewer: Viewer, user: Any, item: Item, *, comment: str) -> None:
    """Record `item` as `viewer` sees it now. A repeated report is recorded once."""
    with lock_for_private_write(viewer, item) as viewer:
        require_reportable(item)
        if hasattr(item, "post"):
            version = get_history(viewer, item.post)[0]
            html, writer_id = version.html + version.notes_html, version.writer_id
            text = extract_plain_text(html)
        else:
            item = _find_reason_source(item)
            html, writer_id, text = "", item.author_id, _get_reason(item.roll.entry)
        report, _is_new = Report.objects.get_or_create(
            item=item, reporter=user, writer_id=writer_id, reason=comment, text=text
        )
        report.pictures.add(
            *select_visible_pictures(viewer).filter(pk__in=find_picture_ids(html))
        )


def is_taken_down(item: Item) -> bool:
    if hasattr(item, "post"):
        return item.post.deleted_by == Deleter.ADMINISTRATOR
    return str(item.roll.entry.seq) in item.scene.campaign.hidden_reasons


def set_taken_down(item: Item, *, is_down: bool) -> None:
    """Hide or restore a roll's reason, or a post and its inline rolls' reasons."""
    campaign = item.scene.campaign
    with lock_campaign(campaign):
        card_ids = [item.pk]
        if hasattr(item, "post"):
            card_ids = [roll["card"] for roll in item.post.rolls.values()]
            if is_down:
                soft_delete_post(item.post, by=Deleter.ADMINISTRATOR)
            else:
                undo_take_down(item.post)
        for card in Item.objects.filter(pk__in=card_ids).select_related("roll__entry"):
            entry = card.roll.entry
            campaign.hidden_reasons.pop(str(entry.seq), None)
            if is_down:
                campaign.hidden_reasons[str(entry.seq)] = _get_reason(entry)
        if card_ids:
            campaign.save(update_fields=["hidden_reasons"])
            events.publish_pages_outdated(campaign)


def require_suspendable(report: Report) -> None:
    user: Any = report.writer.user
    if user is None:
        raise PermissionDenied(_("Its writer has no account on this site."))
    if user.is_superuser:
        raise PermissionDenied(_("Its writer is an administrator."))
    if not user.is_active:
        raise PermissionDenied(_("Its writer's account is suspended."))


def suspend_writer(report: Report) -> None:
    require_suspendable(report)
    user_id: Any = report.writer.user_id
    get_user_model().objects.filter(pk=user_id, is_superuser=False).update(
        is_active=False
    )
    events.publish_credentials_changed(user_id)


def close_reports(reports: QuerySet[Report]) -> None:
    reports.delete()
