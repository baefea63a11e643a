import logging
import re

_SECRETS = re.compile(
    # The credentials in a URL.
    r"(?<=://)[^/\s]*(?=@)"
    # The channel layer logs its connection's options.
    r"""|(?<='password': )(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
    # PostgreSQL quotes the statement or the row that it refused.
    r"|(?<=^DETAIL: )(?s:.*?)(?=\n\n|\Z)|^(?:LINE \d+|CONTEXT): .*",
    re.MULTILINE,
)


class DiscreetFormatter(logging.Formatter):
    """Names a request by its route: invitations and password links are paths."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        request = getattr(record, "request", None)
        if request and request.path != "/":
            match = request.resolver_match
            # Only the first line: a short path also occurs in a traceback's files.
            text = text.replace(request.path, f"/{match.route if match else '…'}", 1)
        return _SECRETS.sub("…", text)
