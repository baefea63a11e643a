"""Timeline positions as they appear in URLs and forms."""


def parse_cursor(text: str) -> int | None:
    """A mangled one counts as none."""
    return int(text) if text.isdecimal() and len(text) <= 18 else None
