"""The worst posts that we can devise, against an ordinary one of the same length."""
import timeit
from contextlib import suppress

from django.core.exceptions import ValidationError

from games.markup.post_source import PostSource
from games.markup.render import MAX_LENGTH, MAX_LINES, MAX_MARKS

_PARAGRAPH = (
    "La *Garza Tuerta* cruje como un barco de madera, y nadie se atreve a comentarlo. "
    * 4
    + "\n\n—No me gusta este silencio —dice.\n\n"
)


def _fill_text(unit: str, times: int, filler: str = "a") -> str:
    return (unit * times).ljust(MAX_LENGTH, filler)[:MAX_LENGTH]


def _repeat_marks(unit: str, each: int = 1) -> str:
    return _fill_text(unit, MAX_MARKS // each)


ORDINARY = (_PARAGRAPH * 200)[:MAX_LENGTH]
WORST = {
    "stars": _repeat_marks("*"),
    "emphasis, never closed": _repeat_marks("*a "),
    "emphasis": _repeat_marks("*a* ", 2),
    "mixed emphasis": _repeat_marks("*a _b ", 2),
    "brackets": _repeat_marks("["),
    "links, never closed": _repeat_marks("[a](", 2),
    "nested links": _repeat_marks("[[a](b)", 3),
    "links": _repeat_marks("[a](/b) ", 2),
    "pictures": _repeat_marks("![a](/b)", 2),
    "angle brackets": _repeat_marks("<"),
    "backticks": _repeat_marks("`a``", 3),
    "styles": _repeat_marks("[b][i]a[/b][/i]", 8),
    "colours": _repeat_marks("[color=x]a[/color]", 4),
    "boxes": _repeat_marks("[ooc]a[/ooc]", 4),
    "near tags": _fill_text("(secreta ", 5_500),
    "passages": _fill_text(f"[secreto]{'a ' * 450}[/secreto]", 50),
    "wrapped passages": _fill_text(
        f"{'- ' * 400}a{'[b]' * 8}[secreto]a[/secreto]{'[/b]' * 8}", 50
    ),
    "closing brackets": _repeat_marks("]"),
    "exclamations": "!" * MAX_LENGTH,
    "ampersands": "&" * MAX_LENGTH,
    "addresses": _fill_text("http://a ", 5_500),
    "spaces": "a" + " " * (MAX_LENGTH - 3) + "\na",
    "lines": _fill_text("a\n", MAX_LINES - 1),
    "paragraphs": _fill_text("a\n\n", MAX_LINES // 2 - 1),
    "headings": _fill_text("# a\n", MAX_LINES - 1),
    "list items": _fill_text("1. a\n", MAX_LINES - 1),
    "nested lists": _repeat_marks("1. 1. 1. a\n", 2),
    "list markers": _repeat_marks("1. "),
    "nested quotes": _repeat_marks(">>>>>>>> a\n\n", 8),
}


def measure_seconds(text: str) -> float:
    def render() -> None:
        with suppress(ValidationError):
            PostSource(text).validate()

    return min(timeit.repeat(render, number=1, repeat=5))


def main() -> None:
    usual = measure_seconds(ORDINARY)
    print(f"| Post of {MAX_LENGTH:,} characters | ms | Ratio |\n|---|---|---|")
    times = {name: measure_seconds(text) for name, text in WORST.items()} | {
        "ordinary": usual
    }
    for name in sorted(times, key=times.__getitem__, reverse=True):
        print(f"| {name} | {times[name] * 1000:.0f} | {times[name] / usual:.1f} |")
