"""Our HTML, for use away from the site, and a check that some HTML is ours."""
import re

from django.conf import settings

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LOCAL = re.compile(r'(<(?:a|img)\b[^>]*? (?:href|src)=")(?=[/#])(/?)')
_OUR_TAG = re.compile(
    r"""</?(?:p|br|hr|em|strong|u|s|code|blockquote|cite|ul|ol|li|h2|h3|details|summary)>
    | </(?:a|div|span)> | <ol\ start="\d+">
    | <(?:div|span)\ class="(?:ooc|inline-roll|ink[a-z-]*)">
    | <a\ href="(?i:https?://|mailto:|[/\#]|(?="))[^"<>]*"\ rel="nofollow\ ugc">
    # Version 0.1.0 took ı, İ and ſ in a scheme. Percent-encoded, the link is relative.
    | <a\ href="(?i:ma%C4%B[01]lto:|http%C5%BF://)[^"<>]*"\ rel="nofollow\ ugc">
    | <a\ class="inline-roll"\ href="/posts/\w+/">
    | <img\ src="/pictures/\w+\.webp"\ alt="[^"<>]*"\ loading="lazy">""",
    re.VERBOSE,
)


def strip_invalid_xml(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def make_links_absolute(html: str) -> str:
    return _LOCAL.sub(lambda match: f"{match[1]}{settings.SITE_URL}/", html)


def is_ours(html: str) -> bool:
    return "<" not in _OUR_TAG.sub("", html)
