"""Campaigns as cards, for the home page, the board and the archive."""
from django.db.models import Func, OuterRef, QuerySet, Subquery

from games.models.campaigns import Campaign
from games.models.members import Membership, Role


def build_count_subquery(rows: QuerySet) -> Subquery:
    # A plain Func, since the Count aggregate would group the subquery by each row.
    return Subquery(rows.annotate(count=Func(1, function="COUNT")).values("count"))


def annotate_members(campaigns: QuerySet[Campaign]) -> QuerySet:
    members = Membership.objects.filter_current().filter(campaign=OuterRef("pk"))
    return campaigns.annotate(
        gm_name=Subquery(members.filter(role=Role.GM).values("name")),
        player_count=build_count_subquery(members.filter(role=Role.PLAYER)),
    )
