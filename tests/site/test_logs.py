import logging

import pytest
from django.urls import resolve

from hipernova_site.logs import DiscreetFormatter


def format_record(message, **extra):
    return DiscreetFormatter().format(logging.makeLogRecord({"msg": message} | extra))


def test_a_request_is_named_by_its_route(rf):
    request = rf.get("/accounts/signup/casiopea/")
    assert format_record(f"Error: {request.path}", request=request) == "Error: /…"
    request = rf.get("/accounts/reset/MQ/casiopea/")
    request.resolver_match = resolve(request.path)
    line = format_record(f"Error: {request.path}", request=request)
    assert line.startswith("Error: /accounts/reset/<") and "casiopea" not in line


@pytest.mark.parametrize(
    "message",
    [
        "before redis://:casiopea@redis/0 after",
        "before\nDETAIL:  Failing row contains (1, a\ncasiopea).\n\nafter",
        "before\nLINE 1: UPDATE post SET text = 'casiopea'\nafter",
    ],
)
def test_passwords_and_rows_stay_out(message):
    line = format_record(message)
    assert "casiopea" not in line and "before" in line and "after" in line
