"""The context managers that every write to a campaign runs in.

A request reads its viewer and objects before it waits for the campaign's lock, so they
can be stale when it gets the lock. Check permissions inside the `with` block only.
"""
import secrets
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Iterable, Iterator

from django.db import transaction
from django.db.models import Model
from django.http import Http404
from django.shortcuts import get_object_or_404

from games.access.lookups import fetch_campaign, fetch_visible_instance
from games.access.viewer import Viewer, reload_viewer
from games.models.campaigns import Campaign

_locked_campaign_ids: ContextVar[frozenset[str]] = ContextVar(
    "locked_campaign_ids", default=frozenset()
)


def _copy_state(source: Model, target: Model) -> None:
    """Like `target.refresh_from_db()`, from a `source` that is already loaded."""
    vars(target).update(vars(source))


@contextmanager
def lock_campaign(campaign: Campaign) -> Iterator[None]:
    """Open a transaction, wait for `campaign`'s other writers, and reload it in place.

    Taking the lock changes `Campaign.revision`, which invalidates the cached pages. Use
    this directly only for writes with no member behind them, such as a deadline.
    Raises Http404 if `campaign` has been deleted.
    """
    locked_ids = _locked_campaign_ids.get()
    with transaction.atomic():
        if campaign.pk not in locked_ids:
            revision = secrets.randbits(63)
            Campaign.objects.filter(pk=campaign.pk).update(revision=revision)
            _copy_state(fetch_campaign(campaign.pk), campaign)
        token = _locked_campaign_ids.set(locked_ids | {campaign.pk})
        try:
            yield
        finally:
            _locked_campaign_ids.reset(token)


def _reload(viewer: Viewer, instances: Iterable[Model]) -> Viewer:
    viewer = reload_viewer(viewer)
    if not viewer.keys:
        raise Http404
    for instance in instances:
        _copy_state(fetch_visible_instance(viewer, instance), instance)
    return viewer


@contextmanager
def lock_and_reload(viewer: Viewer, *instances: Model) -> Iterator[Viewer]:
    """Lock `viewer.campaign`, reload `instances` in place, and yield a current viewer.

    Raises Http404, as a later request would, if `viewer` can no longer see the campaign
    or one of `instances`. A nested call reloads nothing: its caller holds the lock, and
    passes current values.
    """
    is_nested = viewer.campaign.pk in _locked_campaign_ids.get()
    with lock_campaign(viewer.campaign):
        yield viewer if is_nested else _reload(viewer, instances)


@contextmanager
def lock_for_private_write(viewer: Viewer, *instances: Model) -> Iterator[Viewer]:
    """Like `lock_and_reload`, but the campaign's cached pages stay valid.

    It is for rows that no other reader's page shows: drafts, bookmarks and reports.
    """
    with transaction.atomic():
        campaigns = Campaign.objects.select_for_update(no_key=True)
        campaign = get_object_or_404(campaigns, pk=viewer.campaign.pk)
        _copy_state(campaign, viewer.campaign)
        yield _reload(viewer, instances)
