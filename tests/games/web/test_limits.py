from types import SimpleNamespace

import pytest
from django.core.cache import cache

from games.web.common import rate_limits as limits
from tests.games.routes import build_picture
from tests.games.writing_steps import compose
from tests.table import get_text


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(time=lambda: 0)
    monkeypatch.setattr(limits, "time", clock)
    yield clock
    cache.clear()


@pytest.mark.parametrize(
    "name, route",
    [("POSTS", "scene-post"), ("ROLLS", "scene-roll"), ("UPLOADS", "picture-upload")],
)
def test_past_a_limit_one_account_waits_and_keeps_its_text(
    table, monkeypatch, clock, name, route
):
    def submit_form(person):
        file = {"picture": build_picture()} if name == "UPLOADS" else {}
        return compose(person, route, text="Mi turno", dice="d6", **file)

    monkeypatch.setattr(limits, name, limits.Limit(name, 2))
    assert all(submit_form(table.player).status_code < 400 for _ in range(2))
    refusal = get_text(submit_form(table.player))
    assert "Please wait 10 minutes" in refusal and "Mi turno</textarea>" in refusal
    assert submit_form(table.other_player).status_code < 400
    clock.time = lambda: limits.WINDOW
    assert submit_form(table.player).status_code < 400
