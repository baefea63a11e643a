from zipfile import ZipFile

from tests.browser.steps import press


def test_a_reader_follows_a_story_takes_it_home_and_a_gm_moves_it(site, open_page):
    site.add_demo(posts=12).start()
    reader = open_page(viewport={"width": 390, "height": 700})
    reader.goto("/archive/")
    reader.click(f'h2 a[href*="{site.campaign.split("/")[2]}"]')
    front = reader.url
    press(reader, "Diario de a bordo")
    assert reader.locator(".told-roll:visible").count() == 0
    press(reader, "Tiradas")
    assert reader.locator(".told-roll:visible").count() == 1

    post = {"text": "Recién escrito", "voice": "gm", "audience": "everyone"}
    site.visitor("demo-dj").submit(site.scene, action=f"{site.scene}post/", **post)
    reader.wait_for_selector(".told:has-text('Recién escrito')")

    place = reader.locator(".told").nth(5)
    place.evaluate("post => post.scrollIntoView()")
    reader.goto(front)
    reader.click("#resume")
    reader.wait_for_selector(".told:target")
    assert abs(place.bounding_box()["y"]) < 100
    assert reader.is_checked("#with-rolls")

    reader.goto(front)
    press(reader, "Descargar como libro")
    reader.click("main button.primary")
    reader.wait_for_selector("progress")
    with reader.expect_download() as book:
        press(reader, "Descargar")
    with ZipFile(book.value.path()) as epub:
        text = b"".join(map(epub.read, epub.namelist())).decode(errors="replace")
    assert "Recién escrito" in text and "CASIOPEA" not in text

    gm = open_page("demo-dj")
    gm.goto(f"{site.campaign}publishing/")
    gm.click("form[action$='export/'] button")
    with gm.expect_download() as export:
        press(gm, "Descargar")
    export.value.save_as(path := site.directory / "export.zip")
    # Past the limit for one request, so that it goes in pieces.
    with ZipFile(path, "a") as archive:
        archive.writestr("padding", bytes(13 * 2**20))
    gm.goto("/campaigns/import/")
    gm.set_input_files("[type=file]", path)
    press(gm, "Importar")
    gm.wait_for_url("**/members/")
    assert site.campaign not in gm.url
    gm.click("form:has-text('Iria Valdemar') button")
    assert "/join/" in gm.input_value("form.panel input[readonly]")
