import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, Callable

from django.core.management import BaseCommand, CommandError

from games.core.dice_verifier import BadEntry, Checked, Receipt, verify


class Command(BaseCommand):
    help = "Check a downloaded dice log. It needs no database and no server."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--since",
            type=Path,
            metavar="EARLIER",
            help="an earlier download: also check that the history only grew",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        file, since = options["file"], options["since"]
        earlier = _read_receipt(since, lambda entry: None) if since else Receipt()
        receipt = _read_receipt(file, lambda entry: self.stdout.write(_describe(entry)))
        try:
            newly_sealed = receipt.list_newly_sealed(earlier)
        except BadEntry as error:
            raise CommandError(f"{file}: {error}") from None
        if newly_sealed:
            numbers = ", ".join(map(str, newly_sealed))
            self.stdout.write(f"Open in the earlier download and sealed now: {numbers}")
        self.stdout.write(
            f"OK: {len(receipt.hashes)} entries, {len(receipt.sealed)} sealed. "
            f"Head: {receipt.hashes[-1]}"
        )


def _read_receipt(path: Path, show: Callable[[Checked], None]) -> Receipt:
    receipt = Receipt()
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for entry in verify(lines):
                receipt.add(entry)
                show(entry)
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise CommandError(f"{path}: it is not UTF-8 text; download it again") from None
    except BadEntry as error:
        raise CommandError(f"{path}: {error}") from None
    return receipt


def _describe(entry: Checked) -> str:
    if entry.body is None:
        return f"{entry.seq:5} sealed"
    body = entry.body
    said = [body[key] for key in ("entry", "reason", "declared") if body.get(key)]
    words = [
        body["kind"],
        *(json.dumps(value, ensure_ascii=False) for value in said),
        *(f"d{sides}={face}" for sides, face in body["dice"]),
    ]
    if body["dice"] and body.get("nonce_by") == "server":
        words.append("(nonce made by the server)")
    # A reason is a user's text, and must not drive the terminal.
    line = "".join(
        letter if letter.isprintable() else "?" for letter in " ".join(words)
    )
    return f"{entry.seq:5} {line}"
