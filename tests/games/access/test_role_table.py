import re

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games.web.urls import socket_urlpatterns
from tests.games.routes import ROUTES, create_route_objects, list_route_names
from tests.table import get_text, strip_tokens


def test_every_route_is_in_the_table():
    assert set(list_route_names()) == {route.name for route in ROUTES}
    # tests/server/test_sockets.py has their table.
    assert [str(p.pattern) for p in socket_urlpatterns] == [
        "scenes/<id:scene_id>/live/",
        "campaigns/<id:campaign_id>/live/",
        "notices/live/",
    ]


def get_outcome(person, url, data=None):
    """What came of a request, which is then undone."""
    cookies = person.client.cookies.copy()
    # Django keeps only so many.
    connection.queries_log.clear()
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = person.client.post(url, data) if data else person.client.get(url)
        transaction.set_rollback(True)
    person.client.cookies = type(person.client.cookies)(cookies)
    if response.status_code == 302 and response.url.startswith("/accounts/login/"):
        result = "login"
    else:
        names = {200: "ok", 204: "ok", 302: "ok", 403: "refused", 404: "missing"}
        result = names.get(response.status_code, response.status_code)
    # The campaign's lock is an update, which a refusal rolls back.
    writing = 'INSERT|DELETE|UPDATE(?! "games_campaign" SET "revision")'
    has_written = any(re.match(writing, query["sql"]) for query in queries)
    return f"{result}, yet wrote" if has_written and result != "ok" else result


@pytest.mark.parametrize("is_public", [False, True], ids=["private", "public"])
def test_each_role_gets_what_the_table_says(table, is_public):
    things = create_route_objects(table)
    table.publish(is_public)
    expected, actual = {}, {}
    for route in ROUTES:
        known_to, open_to = route.audiences(is_public)
        denial = "login" if route.needs_login else "refused"
        for role, person in table.get_people().items():
            data = route.data(person) if callable(route.data) else route.data
            for sent in [None] * bool(route.gets) + [data] * bool(data):
                case = route.name, route.args, "POST" if sent else "GET", role
                result = "ok" if role in open_to else denial
                expected[case] = result if role in known_to else "missing"
                actual[case] = get_outcome(person, route.url(things), sent)
    assert actual == expected


def test_what_only_acts_refuses_a_get(table):
    things = create_route_objects(table)
    for route in ROUTES:
        if route.gets is False:
            response = table.gm.client.get(route.url(things))
            assert response.status_code == 405 or "/scenes/" in response.url, route


@pytest.mark.parametrize("role", ["stranger", "anonymous"])
def test_forbidden_reads_exactly_as_missing(table, role):
    things, person = create_route_objects(table), getattr(table, role)
    for route in ROUTES:
        if route.gets and role not in route.audiences(is_public=False)[0]:
            url, real_id = route.url(things), getattr(things, route.args.split()[0])
            forbidden = person.client.get(url)
            missing = person.client.get(url.replace(real_id, "a" * len(real_id)))
            page = strip_tokens(get_text(forbidden)).replace(
                real_id, "a" * len(real_id)
            )
            assert page == strip_tokens(get_text(missing))
