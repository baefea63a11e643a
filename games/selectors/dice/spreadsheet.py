"""The log as CSV, for reading. Only the JSON Lines download can be verified."""
import csv
from datetime import datetime, tzinfo
from io import StringIO
from typing import Any, Iterator

from django.utils import translation
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import select_visible_entries
from games.selectors.dice.hidden_reasons import parse_entry, redact_reason
from rules.text import format_message

_BATCH_SIZE = 200


def _escape_formula(value: Any) -> Any:
    """A spreadsheet would run a text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
    return f"'{value}" if is_formula else value


def build_cells(entry: dict[str, Any], zone: tzinfo) -> list[Any]:
    report = entry.get("report") or {"title": "", "steps": [], "outcome": ""}
    throws = entry.get("result", [])
    totals = [each["total"] for each in throws or report["steps"]]
    verdicts = [
        _("Success") if each["success"] else _("Failure")
        for each in throws
        if each["success"] is not None
    ]
    return [
        f"{datetime.fromisoformat(entry['time']).astimezone(zone):%Y-%m-%d %H:%M:%S}",
        entry["kind"],
        (entry.get("character") or {}).get("name", ""),
        entry.get("reason", ""),
        format_message(report["title"], _) or " | ".join(entry.get("declared", [])),
        " ".join(f"d{sides}={face}" for sides, face in entry["dice"]),
        # Anything like `3/4` would be read as a date.
        totals[0]
        if len(totals) == 1
        else " | ".join(str(t) for t in totals if t is not None),
        format_message(report["outcome"], _) or " | ".join(verdicts),
    ]


def iter_csv_chunks(viewer: Viewer, language: str, zone: tzinfo) -> Iterator[str]:
    """Where the comma is the decimal mark, spreadsheets expect semicolons."""

    def format_rows(rows: list[list[Any]]) -> str:
        output = StringIO()
        # Quoted throughout, so that the other separator cannot start a cell either.
        writer = csv.writer(
            output,
            delimiter=";" if language == "es" else ",",
            quoting=csv.QUOTE_NONNUMERIC,
        )
        writer.writerows(map(_escape_formula, row) for row in rows)
        return output.getvalue()

    entries = select_visible_entries(viewer).order_by("seq")
    rows = entries.values_list("seq", "open_body", "item__scene__title")
    with translation.override(language):
        header = [_("Entry"), _("Scene"), _("Time"), _("Kind"), _("Character")]
        header += [
            _("Reason"),
            _("What was rolled"),
            _("Dice"),
            _("Total"),
            _("Outcome"),
        ]
    # Without the byte order mark, Excel mangles accents.
    yield "\ufeff" + format_rows([header])
    start = 0
    while batch := rows.filter(seq__gte=start)[:_BATCH_SIZE]:
        with translation.override(language):
            lines = [
                [
                    seq,
                    scene or "",
                    *build_cells(
                        parse_entry(redact_reason(viewer.campaign, seq, body)), zone
                    ),
                ]
                if body
                else [seq, "", "", "sealed", *[""] * 6]
                for seq, body, scene in batch
            ]
        yield format_rows(lines)
        start += len(batch)
