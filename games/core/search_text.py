"""Text as the databases index it. Folding it here makes them agree on a match."""
import re

from rules.text import normalize_text

MAX_TERMS = 12
MAX_PHRASE = 30
WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_TERM = re.compile(r'["“«„]([^"“”«»]*)["”»“]|(\S+)')


def split_words(text: str) -> list[str]:
    return WORD.findall(_ACCENTS.sub("", normalize_text("NFKD", text)).casefold())


def get_campaign_word(campaign_id: str) -> str:
    """It lets the index itself leave out the other campaigns."""
    return f"in{campaign_id}"


def build_search_text(campaign_id: str, text: str) -> str:
    return " ".join([get_campaign_word(campaign_id), *split_words(text)])


def parse_phrases(query: str) -> list[tuple[str, ...]]:
    """Any text is a query. Each word must be there, and quoted ones in order."""
    terms = (split_words(quoted or word) for quoted, word in _TERM.findall(query))
    phrases = dict.fromkeys(tuple(words[:MAX_PHRASE]) for words in terms if words)
    return list(phrases)[:MAX_TERMS]
