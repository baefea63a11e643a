from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from games.models.campaigns import Campaign
from games.selectors.campaigns import annotate_members

PAGE_SIZE = 24


def paginate_campaigns(request: HttpRequest, campaigns: QuerySet[Campaign]) -> Page:
    cards = annotate_members(campaigns).order_by("-created_at").prefetch_related("tags")
    return Paginator(cards, PAGE_SIZE).get_page(request.GET.get("page", 1))
