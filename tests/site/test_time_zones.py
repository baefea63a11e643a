from datetime import datetime, timezone

import pytest

from games.models.timeline import Item


@pytest.fixture
def table(table):
    table.publish()
    moment = datetime(2022, 6, 30, 23, 30, tzinfo=timezone.utc)
    Item.objects.filter(pk=table.gm.create_post("Hola").pk).update(created_at=moment)
    return table


def test_an_account_reads_times_in_the_zone_that_it_chose(table):
    table.player.send("preferences", language="en", time_zone="Europe/Madrid")
    assert ">1 Jul 2022, 01:30<" in table.player.read_page("scene", table.scene.pk)
    assert ">30 Jun 2022, 23:30<" in table.gm.read_page("scene", table.scene.pk)


@pytest.mark.parametrize(
    "zone, time", [("America/Bogota", "18:30"), ("Marte/Olimpo", "23:30")]
)
def test_a_visitor_reads_them_in_their_browsers_zone_or_the_sites(table, zone, time):
    table.anonymous.client.cookies["zone"] = zone
    assert f">30 Jun 2022, {time}<" in table.anonymous.read_page(
        "scene", table.scene.pk
    )
