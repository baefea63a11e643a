import sys
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from games.core.search_text import split_words
from games.selectors.search import build_snippet
from rules.text import normalize_name, normalize_text

TEXTS = st.text(st.sampled_from("aÑé .\u0301\u0316\u0345\u0f73\uff9e\ufb01한"))


@given(st.text(max_size=31), st.sampled_from(["NFC", "NFKD"]))
def test_text_without_a_long_run_normalizes_as_the_standard_says(text, form):
    assert normalize_text(form, text) == unicodedata.normalize(form, text)


@given(st.lists(st.tuples(TEXTS, st.integers(1, 40)), max_size=4))
def test_a_folded_name_is_the_same_as_with_unsplit_normalization(repeats):
    name = "".join(text * count for text, count in repeats)
    letters = unicodedata.normalize("NFKD", " ".join(name.split())).casefold()
    assert normalize_name(name) == "".join(
        c for c in letters if not unicodedata.combining(c)
    )


def test_no_long_run_of_any_mark_reaches_the_quadratic_sort(monkeypatch):
    normalize, lengths = unicodedata.normalize, []
    marks = [
        char
        for char in map(chr, range(sys.maxunicode + 1))
        if unicodedata.combining(normalize("NFKD", char)[0])
    ]

    def record_length(form, text):
        lengths.append(len(text))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", record_length)
    text = "".join(mark * 100 for mark in marks)
    normalize_name(text)
    split_words(text)
    build_snippet(text, [])
    assert max(lengths) < 100
