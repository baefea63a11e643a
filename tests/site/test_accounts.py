from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from hipernova_site.accounts.actions import (
    build_password_reset_link,
    get_administrator_invitation,
)
from hipernova_site.accounts.models import Attempt, SignupInvitation, User
from hipernova_site.clients import get_client_address
from tests.table import PASSWORD, get_text, make_user

pytestmark = pytest.mark.django_db


def sign_up(name, url="/accounts/signup/", **fields):
    data = {"username": name, "password": PASSWORD} | fields
    return Client(HTTP_ACCEPT_LANGUAGE="en").post(url, data)


def log_in(name, password=PASSWORD, url="/accounts/login/", **request):
    return Client().post(url, {"username": name, "password": password}, **request)


def test_signing_up_takes_the_browsers_language_and_time_zone():
    sign_up("Íñigo", time_zone="America/Bogota")
    sign_up("Otra", time_zone="../../etc")
    accounts = User.objects.order_by("pk").values_list(
        "language", "time_zone", "is_staff"
    )
    assert list(accounts) == [("en", "America/Bogota", False), ("en", "UTC", False)]


@pytest.mark.parametrize("spelling", ["íñigo", "INIGO", " Íñigo ", "I\u0301n\u0303igo"])
def test_a_name_is_the_same_in_any_case_and_accents(spelling):
    make_user("Íñigo")
    assert log_in(spelling).status_code == 302
    assert "That name is taken" in get_text(sign_up(spelling))


def test_a_weak_password_is_refused():
    assert "too common" in get_text(sign_up("Ana", password="password"))


def test_by_invitation_only_a_link_opens_an_account(table, settings):
    settings.SIGNUP_IS_OPEN = False
    link = SignupInvitation.objects.create().link
    assert sign_up("A").status_code == 403
    assert sign_up("A", "/accounts/signup/?next=/join/abc/").status_code == 403
    assert sign_up("A", link).status_code == 302
    assert sign_up("B", link).status_code == 404
    join = f"/join/{table.invitation.token}/"
    assert sign_up("B", f"/accounts/signup/?next={join}").url == join


def test_the_administrators_link_works_once():
    link = get_administrator_invitation().link
    assert get_administrator_invitation().link == link
    sign_up("Jefa", link)
    assert User.objects.get().is_superuser
    assert sign_up("Otro", link).status_code == 404
    assert get_administrator_invitation() is None


@pytest.mark.parametrize(
    "target", ["//evil.example", "https://evil.example", "/\\evil", "/a\nb", "home"]
)
def test_logging_in_leads_nowhere_off_the_site(target):
    make_user("Ana")
    data = {"username": "Ana", "password": PASSWORD, "next": target}
    assert Client().post("/accounts/login/", data).url == "/"


def test_guessing_is_throttled_without_locking_the_owner_out():
    make_user("Ana")
    assert [log_in("ANA", "no").status_code for _ in range(6)] == [422] * 5 + [429]
    assert log_in("Ana").status_code == 429
    assert log_in("Ana", REMOTE_ADDR="192.0.2.1").status_code == 302
    Attempt.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert log_in("Ana").status_code == 302


def test_good_logins_are_not_counted():
    make_user("Ana")
    assert {log_in("Ana").status_code for _ in range(8)} == {302}


def test_guessing_from_many_places_or_at_many_names_is_throttled_too():
    places = [log_in("Ana", REMOTE_ADDR=f"192.0.2.{n}").status_code for n in range(51)]
    names = [
        log_in(f"n{n}", REMOTE_ADDR=f"2001:db8::{n}").status_code for n in range(51)
    ]
    assert places == names == [422] * 50 + [429]


@pytest.mark.parametrize(
    "peer, is_https, expected",
    [
        ("127.0.0.1", False, "203.0.113.7"),
        ("::ffff:172.18.0.2", False, "203.0.113.7"),
        ("192.88.99.1", False, "192.88.99.1"),
        ("::ffff:192.88.99.1", False, "192.88.99.1"),
        ("192.88.99.1", True, "203.0.113.7"),
    ],
)
def test_only_a_proxy_can_name_the_client(settings, peer, is_https, expected):
    settings.IS_HTTPS = is_https
    assert get_client_address(peer, "198.51.100.1, 203.0.113.7") == expected


def test_a_known_browser_logs_in_while_others_are_throttled():
    make_user("Ana")
    make_user("Eva")
    owner, other_user = Client(), Client()

    def post_login(client, username, password=PASSWORD):
        data = {"username": username, "password": password}
        return client.post("/accounts/login/", data).status_code

    assert post_login(owner, "Ana") == post_login(other_user, "Eva") == 302
    owner.post("/accounts/logout/")
    assert [post_login(other_user, "Ana", "no") for _ in range(6)][-1] == 429
    assert post_login(owner, "ANA") == 302
    assert [post_login(owner, "Ana", "no") for _ in range(6)] == [422] * 5 + [429]


def test_behind_a_proxy_only_its_own_hop_counts():
    for n in range(6):
        response = log_in("Ana", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}, 198.51.100.1")
    assert response.status_code == 429
    assert log_in("Ana", HTTP_X_FORWARDED_FOR="198.51.100.2").status_code == 422


def test_a_reset_link_works_once_and_ends_other_sessions(table):
    assert table.player.client
    table.player.user.refresh_from_db()
    link, client = build_password_reset_link(table.player.user), Client()
    new = {"new_password1": "otra frase larga", "new_password2": "otra frase larga"}
    client.post(client.get(link).url, new)
    assert get_user(client) == table.player.user
    assert get_user(table.player.client).is_anonymous
    assert "ha caducado" in get_text(Client().get(link))


def test_without_mail_the_reset_page_points_to_the_administrator(table):
    assert "Ask its administrator" in table.anonymous.read_page("password-reset")


def test_pages_follow_the_accounts_language_and_time_zone(table):
    item = table.gm.create_post("Hola")
    table.player.send("preferences", language="es", time_zone="Asia/Tokyo")
    page = table.player.read_page("scene", table.scene.pk)
    assert "Narrador" in page and '<html lang="es"' in page
    assert f"{item.created_at + timedelta(hours=9):%H:%M}</time>" in page


def test_visitors_get_spanish_unless_they_ask(client):
    assert "Entrar" in get_text(client.get("/"))
    assert "Entrar" in get_text(client.get("/", HTTP_ACCEPT_LANGUAGE="de"))
    client.post("/appearance/", {"language": "en", "theme": "dark"})
    assert '<html lang="en" data-theme="dark">' in get_text(client.get("/"))


def test_an_expired_form_hands_back_its_text():
    response = Client(enforce_csrf_checks=True).post(
        "/campaigns/new/", {"pitch": "Mi idea"}
    )
    assert response.status_code == 403 and "Mi idea</textarea>" in get_text(response)
