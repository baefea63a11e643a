"""The system clock steps back, as it can after a restart or a time correction."""
import time
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from games.actions.members.membership import accept_invitation, invite, remove_member
from tests.table import GM_ONLY


@contextmanager
def step_clock_back(hours):
    now, time_ns = timezone.now, time.time_ns
    with patch.object(timezone, "now", lambda: now() - timedelta(hours=hours)):
        with patch.object(time, "time_ns", lambda: time_ns() - hours * 3600 * 10**9):
            yield


@pytest.mark.parametrize("hours", [1, 100])
def test_positions_increase_and_do_not_count_hidden_posts(table, hours):
    items = [table.gm.create_post("Antes")]
    with step_clock_back(hours):
        items += [table.gm.create_post(f"Oculto {n}", to=GM_ONLY) for n in range(3)]
        items.append(table.gm.create_post("Después"))
    positions = [item.position for item in items]
    assert all(b - a > 100 for a, b in zip(positions, positions[1:]))


def test_a_removed_player_needs_an_invitation_made_after_the_removal(table):
    with step_clock_back(1):
        remove_member(table.gm.viewer, table.player.member)
        with pytest.raises(PermissionDenied):
            accept_invitation(table.player.user, table.invitation)
    with step_clock_back(2):
        accept_invitation(table.player.user, invite(table.gm.viewer, role="player"))
    assert table.player.member.left_at is None
