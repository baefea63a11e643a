import logging

import pytest
from django.core.cache import cache
from django.utils import translation
from hypothesis import settings

from tests.live_site import LiveSite
from tests.lock_guard import require_lock_for_writes
from tests.services import Postgres, Redis
from tests.table import CampaignFixture

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=200, database=None
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


@pytest.fixture(autouse=True)
def fresh_limits():
    """Users' ids repeat from test to test, and their counts would add up."""
    cache.clear()


@pytest.fixture
def table(db):
    with require_lock_for_writes():
        yield CampaignFixture()


@pytest.fixture
def site(tmp_path):
    """A real `hipernova serve` on an empty data directory, not yet started."""
    site = LiveSite(tmp_path)
    yield site
    site.stop()
    assert site.read_errors() == ""


@pytest.fixture
def sibling(site):
    """Makes further processes of `site`, and ends them."""
    siblings = []

    def sibling():
        siblings.append(site.create_sibling())
        return siblings[-1]

    yield sibling
    for each in siblings:
        each.stop()


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def redis():
    with Redis() as redis:
        yield redis


@pytest.fixture
def postgres_redis_site(postgres, redis, site):
    """`site`, on PostgreSQL and Redis."""
    site.environment |= {
        "DATABASE_URL": postgres.create_database(),
        "REDIS_URL": redis.url,
    }
    return site


@pytest.fixture(params=["site", "postgres_redis_site"], ids=["sqlite", "postgres"])
def any_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(autouse=True)
def fail_on_error_log(request, caplog):
    """A crash in the rules is logged and answers 200, so only its log record shows it.

    A test that provokes an error is marked `logs_errors`.
    """
    yield
    errors = [
        caplog.handler.format(record)
        for phase in ("setup", "call")
        for record in caplog.get_records(phase)
        if record.levelno >= logging.ERROR
    ]
    if request.node.get_closest_marker("logs_errors"):
        assert errors, "The test is marked logs_errors, and logged none"
    else:
        assert not errors, "\n".join(errors)
