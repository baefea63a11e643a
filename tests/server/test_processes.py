"""One site in several processes, on PostgreSQL and Redis."""
import time

from games.web.common import rate_limits as limits
from tests.server.test_fights import get_options
from tests.server.test_sockets import send_post
from tests.services import wait_until


def watch(visitor, scene, redis):
    """A socket on a process that had none, once its hub has subscribed."""

    def count_subscribers():
        return redis.client.pubsub_numsub("hipernova0__group__live")[0][1]

    before, socket = count_subscribers(), visitor.watch(scene)
    wait_until(lambda: count_subscribers() > before)
    return socket


def wait_for_frame(socket, text):
    while text not in (frame := socket.recv()):
        assert frame, "The socket closed"


def copy_visitor(visitor, site):
    """The same browser, sent to another process."""
    there = site.visitor()
    for cookie in visitor.cookies:
        there.cookies.set_cookie(cookie)
    return there


def test_processes_that_start_together_migrate_in_turn(any_site, sibling, redis):
    any_site.environment["REDIS_URL"] = redis.url
    for each in [sibling().launch() for _ in range(3)]:
        assert each.wait_until_ready().visitor().get("/")


def test_posts_revocations_and_limits_cross_processes(
    postgres_redis_site, sibling, redis
):
    one = postgres_redis_site.add_demo().start()
    other = sibling().start()
    gm, player = one.visitor("demo-dj"), one.visitor("demo-iria")
    socket = watch(copy_visitor(player, other), one.scene, redis)
    send_post(one, gm, "CASIOPEA", audience="gm")
    send_post(one, gm, "Del otro lado", expects_nobody="on")
    while "Del otro lado" not in (frame := socket.recv()):
        assert frame and "CASIOPEA" not in frame

    player.submit("/accounts/", action="/accounts/logout/")
    while socket.recv():
        pass

    # One post short of the limit, in this window and in case the next begins.
    prefix = redis.client.keys("*limit:posts:*")[0].decode().rpartition(":")[0]
    window = int(time.time()) // limits.WINDOW
    for each in (window, window + 1):
        redis.client.set(f"{prefix}:{each}", limits.POSTS.per_window - 1)
    form = gm.get_hidden_fields(one.scene) | {"audience": "everyone", "voice": "gm"}
    answers = [
        visitor.request(f"{one.scene}post/", form | {"text": f"Más {n}", "read_to": ""})
        for n, visitor in enumerate(
            [gm, copy_visitor(gm, other), copy_visitor(gm, other)]
        )
    ]
    assert answers[0][0] == 200 and 422 in (answers[1][0], answers[2][0])


def test_a_worker_and_a_command_reach_the_sockets(postgres_redis_site, sibling, redis):
    site = postgres_redis_site.add_demo().start("serve", "--no-jobs")
    gm, call = site.visitor("demo-dj"), f"{site.scene}call/"
    socket = watch(site.visitor(), site.scene, redis)
    gm.submit(
        call,
        characters=get_options(gm.get(call), "characters")["Sexta"],
        within="1 s",
        is_call="",
        way="ask",
        pick="aptitude:vigor",
        **dict.fromkeys(["outcome_success", "outcome_failure"], "Tarde, {nombre}"),
    )
    site.run_python(
        "from games.models import *; from games.access.viewer import get_viewer\n"
        "from games.actions.posts.creating import create_post\n"
        "from hipernova_site.accounts.models import User\n"
        f"scene = Scene.objects.get(pk='{site.scene.split('/')[2]}')\n"
        "gm = get_viewer(scene.campaign, User.objects.get(username='demo-dj'))\n"
        "create_post(gm, scene, voice='gm', text='Desde fuera')"
    )
    wait_for_frame(socket, "Desde fuera")
    assert "Tarde, Sexta" not in gm.get(site.scene)
    sibling().start("worker")
    wait_for_frame(socket, "Tarde, Sexta")


def test_play_goes_on_without_redis_and_pushing_resumes(postgres_redis_site, redis):
    site = postgres_redis_site.add_demo().start()
    gm, socket = site.visitor("demo-dj"), watch(site.visitor(), site.scene, redis)
    send_post(site, gm, "Antes")
    wait_for_frame(socket, "Antes")
    redis.stop()
    send_post(site, gm, "Durante")
    assert "Durante" in gm.get(site.scene)
    redis.start()
    wait_for_frame(socket, '"refresh"')
    send_post(site, gm, "Después")
    wait_for_frame(socket, "Después")
    errors = site.take_errors()
    assert "Redis is away" in errors and redis.password not in errors


def test_a_lost_database_keeps_the_text_and_heals(postgres_redis_site, postgres):
    site = postgres_redis_site.add_demo().start()
    gm = site.visitor("demo-dj")
    form = gm.get_hidden_fields(site.scene) | {"audience": "everyone", "voice": "gm"}
    form["text"] = "Una hora de trabajo"
    postgres.stop()
    status, page = gm.request(f"{site.scene}post/", form)
    _, fragment = gm.request(f"{site.scene}post/", form, {"HX-Request": "true"})
    gm.request("/join/casiopeacasiopea/")
    postgres.start()
    assert status == 500 and "Una hora de trabajo</textarea>" in page
    assert form["csrfmiddlewaretoken"] in fragment

    # Now the threads hold connections, which die with no request to notice it.
    for _restart in range(2):
        assert {gm.request(site.scene)[0] for _ in range(20)} == {200}
        postgres.stop()
        postgres.start()
    assert gm.request(f"{site.scene}post/", form)[0] == 200
    errors = site.take_errors()
    assert "Internal Server Error" in errors
    assert "casiopea" not in errors and postgres.password not in errors
