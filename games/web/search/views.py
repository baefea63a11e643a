from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.access.lookups import access_campaign
from games.access.viewer import Viewer
from games.access.visibility import (
    select_public_campaigns,
    select_public_parts,
    select_visible_parts,
)
from games.core.search_text import get_campaign_word
from games.models.search_index import select_newest_matches
from games.selectors.search import MAX_PAGES, get_page_of_hits
from games.web.common.helpers import get_query_number
from games.web.search.forms import SearchForm


def _get_public_viewer(campaign_id: str) -> Viewer:
    return Viewer(select_public_campaigns().get(pk=campaign_id))


def search(request: HttpRequest, campaign_id: str = "") -> HttpResponse:
    """In one campaign or, with none, in all that the public reads."""
    viewer = access_campaign(request.user, campaign_id) if campaign_id else None
    form = SearchForm(request.GET, viewer=viewer)
    number = min(get_query_number(request, "page") or 1, MAX_PAGES)
    context: dict = {"form": form, "number": number, "hits": None}
    if form.is_valid() and (phrases := form.cleaned_data["q"]):
        if viewer:
            terms = [(get_campaign_word(campaign_id),), *phrases]
            parts = select_newest_matches(select_visible_parts(viewer), terms)
        else:
            parts = select_newest_matches(select_public_parts(), phrases)
        parts = parts.filter(form.build_filters(), post__deleted_by="")
        context["hits"], context["has_more"] = get_page_of_hits(
            parts,
            phrases,
            number,
            lambda campaign_id: viewer or _get_public_viewer(campaign_id),
        )
    if viewer:
        context["viewer"] = viewer
    return render(request, "search/search.html", context)
