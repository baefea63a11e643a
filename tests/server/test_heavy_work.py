"""One account's heaviest work leaves the server small and the other pages open."""
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from subprocess import PIPE, Popen

from PIL import Image

from tests.memory import get_peak_megabytes
from tests.services import wait_until
from tests.stress.crowd import create_crowd
from tests.stress.test_oversized import upload

HOLD_WRITE_LOCK = """
import sys
from django.db import transaction
from games.models import Campaign, Notice
with transaction.atomic():
    Campaign.objects.update(is_publishing_blocked=False)
    Notice.objects.update(mail_failures=0)
    print("locked", flush=True)
    sys.stdin.read()
"""
DELETE_CAMPAIGN = """
from games.actions.campaigns.deletion import delete_campaign
from games.models import Campaign
delete_campaign(Campaign.objects.get(pk="{}"))
"""
COUNT_ROWS = """
from games.models import Campaign, Entry, Item
print(Campaign.objects.count(), Item.objects.count(), Entry.objects.count())
"""


@contextmanager
def acquire_write_lock(site):
    command = [site.command, "shell", "--command", HOLD_WRITE_LOCK]
    with Popen(command, env=site.environment, stdin=PIPE, stdout=PIPE) as process:
        assert process.stdout.readline() == b"locked\n"
        yield


def test_pages_open_while_another_process_holds_the_write_lock(any_site):
    site = any_site.add_demo().start()
    gm, player = site.visitor("demo-dj"), site.visitor("demo-iria")
    notice_path = re.search(r"/notices/\w{16}/", player.get("/notices/"))[0]
    with acquire_write_lock(site):
        for visitor in gm, player, site.visitor():
            for path in "/", site.campaign, site.scene, f"{site.campaign}dice/":
                visitor.get(path)
        for path in notice_path, "/notices/", f"{site.scene}unread/":
            player.get(path)


def test_a_deleted_campaign_is_hidden_at_once_and_purged_by_the_server(any_site):
    site = any_site.add_demo(250)
    campaign_count, item_count, _entries = site.run_python(COUNT_ROWS).split()
    site.run_python(DELETE_CAMPAIGN.format(site.campaign.split("/")[2]))
    assert site.run_python(COUNT_ROWS).split()[:2] == [campaign_count, item_count]
    gm = site.start().visitor("demo-dj")
    for visitor in gm, site.visitor():
        assert visitor.request(site.campaign)[0] == 404
        assert visitor.request(site.scene)[0] == 404
    assert site.campaign not in gm.get("/")
    wait_until(lambda: site.run_python(COUNT_ROWS).split()[0] == "1")
    assert 0 < int(site.run_python(COUNT_ROWS).split()[1]) < int(item_count) - 250


def build_maximal_png():
    output = BytesIO()
    Image.new("RGBA", (8160, 7965), "red").save(output, "PNG", compress_level=1)
    return output.getvalue()


def upload_at_once(player, content, count):
    """Return the status of each of `count` concurrent uploads."""

    def send(_number):
        return upload(player, f"{player.scene}picture/", picture=content)[0]

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(send, range(count)))


def test_eight_maximal_pictures_at_once_leave_the_server_small(site):
    (player,) = create_crowd(site, 1)
    site.start()
    assert upload_at_once(player, build_maximal_png(), count=8) == [200] * 8
    assert len(list((site.directory / "data").rglob("*.webp"))) == 8
    assert get_peak_megabytes(site.process) < 200
