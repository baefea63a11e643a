"""Conflicting requests sent at the same moment end as if one had come first."""
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.table import PASSWORD

TRY_COUNT = 5
SETUP = "from tests.server.race_setup import *; print_race_campaigns({})"
VIOLATIONS = """
import json
from django.db.models import Count, F, Q
from games.models import *
players = Q(memberships__role="player", memberships__left_at=None)
campaigns = Campaign.objects.annotate(players=Count("memberships", filter=players))
removed_co_gms = Membership.objects.filter(role="co_gm", was_removed=True)
violations = {
    "departed GM": Membership.objects.filter(role="gm").exclude(left_at=None),
    "post after removal": Item.objects.filter(created_at__gt=F("author__left_at")),
    "post after closing": PendingAction.objects.filter(scene__is_closed=True),
    "invitation after removal": removed_co_gms.filter(
        campaign__invitations__created_at__gt=F("left_at")
    ),
    "too many players": campaigns.filter(players__gt=F("seats")),
    "duplicate campaign": Campaign.objects.values("title")
        .exclude(title="Carrera").annotate(count=Count("pk")).filter(count__gt=1),
    "duplicate scene": Scene.objects.values("campaign", "title")
        .annotate(count=Count("pk")).filter(count__gt=1),
}
print(json.dumps([name for name in violations if violations[name].exists()]))
"""


def list_races(ids):
    """Pairs of (username, path, form data)."""
    campaign, scene = f"/campaigns/{ids['campaign']}", f"/scenes/{ids['scene']}"
    words = {"voice": ids["voice"], "audience": "everyone", "text": "Hola"}
    post = "player", f"{scene}/post/", words
    delete_scene = "gm", f"{scene}/delete/", {}
    settings = {"system": "nsd20", "pace": 24, "status": "playing", "seats": 3}
    new_campaign = "gm", "/campaigns/new/", settings | {"title": ids["campaign"]}
    new_scene = "gm", f"{campaign}/scenes/new/", {"title": "B", "audience": "everyone"}
    return [
        [
            ("gm", f"/members/{ids['player']}/seat/", {}),
            ("player", f"{campaign}/leave/", {}),
        ],
        [("gm", f"/members/{ids['player']}/remove/", {}), post],
        [("gm", f"{scene}/edit/", {"title": "Fin", "is_closed": "on"}), post],
        [
            ("gm", f"/members/{ids['co_gm']}/remove/", {}),
            ("co_gm", f"{campaign}/invitations/", {"role": "player"}),
        ],
        [delete_scene, post],
        [delete_scene, ("player", f"{scene}/draft/", words)],
        [("gm", f"/scenes/{pk}/answer/", {"accept": ""}) for pk in ids["applications"]],
        [new_campaign, new_campaign],
        [new_scene, new_scene],
    ]


RACE_COUNT = 9


def test_conflicting_writes_keep_every_invariant(any_site):
    any_site.start()
    campaigns = json.loads(any_site.run_python(SETUP.format(RACE_COUNT * TRY_COUNT)))
    any_site.passwords = dict.fromkeys(("gm", "co_gm", "player"), PASSWORD)
    visitors = {name: any_site.visitor(name) for name in any_site.passwords}
    tokens = {
        name: visitors[name].get_hidden_fields("/campaigns/new/") for name in visitors
    }
    barrier = Barrier(2)

    def send(request):
        username, path, data = request
        barrier.wait()
        return visitors[username].request(path, tokens[username] | data)[0]

    with ThreadPoolExecutor(2) as pool:
        for index, ids in enumerate(campaigns):
            races = list_races(ids)
            assert len(races) == RACE_COUNT
            statuses = list(pool.map(send, races[index % RACE_COUNT]))
            assert 200 in statuses and max(statuses) < 500, races[index % RACE_COUNT]
    assert json.loads(any_site.run_python(VIOLATIONS)) == []
