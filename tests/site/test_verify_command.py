from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from games.core.dice_verifier import BadEntry, Fault, verify
from tests.forgeries import (
    FORGERIES,
    GROWN_AND_SEALED,
    HONEST,
    REWRITES,
    build_body,
    replace_body,
)


@pytest.fixture
def run(tmp_path):
    def run(text, since=None):
        arguments, output = [], StringIO()
        for name, content in [("log", text), ("--since", since)]:
            if content is not None:
                path = tmp_path / name.strip("-")
                path.write_bytes(content.encode())
                arguments += [path] if name == "log" else [name, path]
        call_command("verify", *arguments, stdout=output)
        return output.getvalue()

    return run


def test_an_honest_log_passes_and_shows_its_faces(run):
    output = run(HONEST)
    assert "OK: 6 entries, 1 sealed" in output
    assert f"d20={build_body(1, 'roll')['dice'][0][1]} " in output.splitlines()[1]
    assert "4 resumed" in output and "2 sealed" in output


def test_a_log_that_an_editor_saved_again_still_passes(run):
    assert run("\ufeff" + HONEST.replace("\n", "\r\n\r\n").rstrip()) == run(HONEST)


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_caught_at_its_first_bad_entry(run, name):
    text, seq, fault = FORGERIES[name]
    with pytest.raises(CommandError, match=f"entry {seq}: {Fault[fault].value}"):
        run(text)


@pytest.mark.parametrize("name", REWRITES)
def test_an_earlier_download_catches_a_changed_history(run, name):
    text, fault = REWRITES[name]
    assert "OK" in run(text)
    with pytest.raises(CommandError, match=Fault[fault].value):
        run(text, since=HONEST)


def test_growth_passes_and_newly_sealed_entries_are_reported(run):
    assert "sealed now: 1\n" in run(GROWN_AND_SEALED, since=HONEST)


def test_a_reason_cannot_drive_the_terminal(run):
    output = run(replace_body(3, reason="\x9b2J\u202e", kind="roll\x1b[2J\nOK"))
    assert all(line.isprintable() for line in output.split("\n"))
    assert output.count("\nOK") == 1


@given(st.integers(0, len(HONEST) - 2), st.sampled_from('0a"[,x'))
def test_no_changed_character_goes_unnoticed(place, character):
    changed = HONEST[:place] + character + HONEST[place + 1 :]
    if changed != HONEST:
        with pytest.raises(BadEntry):
            list(verify(changed.split("\n")))
