from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.db.models import Count

from characters.compiled_query import compile_query
from games.access.visibility import select_visible_items
from games.models import Item, Scene
from tests.table import GM_ONLY, build_audience_request


def build(viewer, *, ids, after):
    items = select_visible_items(viewer).filter(pk__in=ids, position__gt=after)
    return items.select_related("scene").order_by("position")


def test_it_finds_what_its_queryset_finds_for_every_reader_and_value(table):
    table.publish()
    items = [
        table.player.create_post("Uno"),
        table.player.create_post("Dos", to=GM_ONLY),
        table.gm.create_post("Tres", to=build_audience_request(table.other_player)),
    ]
    ids, found = [item.pk for item in items], compile_query(build)
    for person in table.get_people().values():
        for chosen in (ids, ids[:2], ids[1:], [ids[0]] * 2, ["' OR 1=1 --"], []):
            for after in (0, items[0].position):
                values = {"ids": chosen, "after": after}
                expected = list(build(person.viewer, **values))
                assert found(person.viewer, **values) == expected


def test_it_keeps_no_row_and_builds_once(table):
    built = []

    @compile_query
    def select_scenes(*, pk):
        built.append(pk)
        return Scene.objects.filter(pk=pk).annotate(size=Count("items"))

    (before,) = select_scenes(pk=table.scene.pk)
    table.player.create_post("Uno")
    (after,) = select_scenes(pk=table.scene.pk)
    assert (before.size, after.size) == (0, 1)
    assert select_scenes(pk=table.talk.pk) == [table.talk]
    assert len(built) == 1


def test_a_value_that_does_not_reach_the_sql_as_it_is_is_refused(db):
    later = compile_query(lambda *, after: Item.objects.filter(position__gt=after + 10))
    with pytest.raises(TypeError):
        later(after=1)


def test_threads_do_not_get_each_others_rows(db):
    # Rows that are committed already: PostgreSQL refuses to flush the dice log.
    names = list(Permission.objects.values_list("name", flat=True)[:8])
    named = compile_query(lambda *, name: Permission.objects.filter(name=name))

    def find_by_name(name):
        try:
            return {row.name for _ in range(200) for row in named(name=name)}
        finally:
            connection.close()

    with ThreadPoolExecutor(len(names)) as pool:
        assert list(pool.map(find_by_name, names)) == [{name} for name in names]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="its own kept plans")
def test_the_server_keeps_a_bounded_number_of_plans(table, monkeypatch):
    monkeypatch.setattr("hipernova_site.postgres.base.MAX_PLANS", 3)
    among = compile_query(lambda *, ids: Scene.objects.filter(pk__in=ids))
    for others in [*range(8), *range(8)]:
        assert among(ids=[table.scene.pk, *["none"] * others]) == [table.scene]
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_prepared_statements")
        assert 0 < cursor.fetchone()[0] <= 3
