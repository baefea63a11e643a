"""From an empty site to a verified log, through the interface alone."""
import re

from tests.browser.steps import (
    get_item,
    get_verdict,
    matches_fresh_page,
    press,
    roll,
    send,
    wait_until_live,
    watch,
    write,
)
from tests.table import PASSWORD


def sign_up(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    press(page, "Crear la cuenta")


def join(page, link, name, character):
    page.goto(link)
    press(page, "Crear una cuenta")
    sign_up(page, name)
    press(page, "Unirme a la campaña")
    press(page, "Crea el tuyo")
    page.fill("[name=name]", character)
    press(page, "Crear")


def test_a_gm_two_players_and_a_reader_play_at_once(site, open_page):
    gm, ruan, reader = open_page(), open_page(), open_page()
    hazel = open_page(viewport={"width": 390, "height": 800})
    everyone = gm, ruan, hazel, reader

    gm.goto(re.search(r"http\S+/signup/\w+/", site.start().greeting)[0])
    sign_up(gm, "directora")
    press(gm, "Nueva campaña")
    gm.fill("[name=title]", "Nebulosa")
    gm.check("[name=is_public]")
    press(gm, "Crear")
    campaign = gm.url
    press(gm, "Invita a tus jugadores")
    press(gm, "Nuevo enlace para jugadores")
    link = gm.input_value(".copyable input")
    join(ruan, link, "ana", "Ruan")
    join(hazel, link, "bruno", "Hazel")
    gm.goto(campaign)
    press(gm, "Nueva escena")
    gm.fill("[name=title]", "El puente")
    press(gm, "Crear")
    scene = gm.url
    wait_until_live(gm)
    write(gm, "Se abre el telón.")
    reader.goto("/archive/")
    press(reader, "Nebulosa")
    press(reader, "El foro y sus dados")
    press(reader, "El puente")
    for page in (ruan, hazel):
        page.goto(scene)
    for page in everyone:
        wait_until_live(page)

    write(gm, "Suena la alarma.")
    ruan.check("[name=audience][value=chosen]")
    ruan.check("label:has-text('Hazel') input")
    write(ruan, "Cúbreme: CASIOPEA.")
    ruan.check("[name=audience][value=everyone]")
    ruan.fill("#text", "Corro a la esclusa")
    roll(ruan, "Abrir la esclusa", "1d20+3 >= 15")
    total = ruan.inner_text("#composer-status .total")
    assert ruan.input_value("#text") == "Corro a la esclusa"
    roll(hazel, "Notar al polizón", audience="blind")
    hazel.wait_for_selector("text=Tirada a ciegas")
    write(ruan, f"Saco un {total}.")

    for page in everyone:
        get_item(page, "Saco un").wait_for()
        assert (
            get_item(page, "Abrir la esclusa").locator(".total").inner_text() == total
        )
    assert [get_item(p, "CASIOPEA").count() for p in everyone] == [1, 1, 1, 0]
    assert [get_item(p, "polizón").count() for p in everyone] == [1, 0, 0, 0]

    auditor = reader.context.new_page()
    auditor.goto(f"{campaign}dice/")
    assert get_verdict(auditor) == "La cadena está intacta. Entradas: 3; selladas: 1."
    get_item(gm, "polizón").locator("text=Revelar").click()
    press(gm, "Revelar")
    for page in everyone:
        get_item(page, "Revelada").wait_for()

    hazel.fill("#text", "Un borrador a medias")
    site.stop()
    hazel.click("#send")
    hazel.wait_for_selector("text=El servidor no ha respondido")
    site.start()
    watch(gm, scene)
    write(gm, "Vuelve la luz.")
    get_item(gm, "Suena la alarma").locator("text=Borrar").click()
    for page in (ruan, hazel, reader):
        get_item(page, "Vuelve la luz").wait_for()
        get_item(page, "Suena la alarma").wait_for(state="detached")
    send(hazel)
    for page in everyone:
        get_item(page, "Un borrador a medias").wait_for()
        assert matches_fresh_page(page)

    # The restart added a `resumed` entry.
    assert get_verdict(auditor) == "La cadena está intacta. Entradas: 5; selladas: 0."
    assert "solo ha crecido" in auditor.inner_text("#verdict")
    log = site.visitor().get(auditor.get_attribute("a[download]", "href"))
    assert log.count(r"\"nonce_by\": \"browser\"") == 2
    (site.directory / "dice-log.jsonl").write_text(log, encoding="utf-8")
    assert "OK: 5 entries" in site.run("verify", "dice-log.jsonl").stdout
