import gzip

import pytest
from django.templatetags.static import static

GZIP = {"HTTP_ACCEPT_ENCODING": "gzip, deflate, br"}


@pytest.mark.parametrize(
    "asker", ["none", "same-origin", "same-site", "cross-site", ""]
)
def test_a_members_page_is_compressed_only_if_no_other_site_asked(table, asker):
    response = table.gm.client.get("/", **GZIP, HTTP_SEC_FETCH_SITE=asker)
    assert response["Content-Encoding"] == (
        "gzip" if asker in ("none", "same-origin") else "identity"
    )


def test_a_public_page_is_the_same_inside_and_its_size_varies(db, client):
    responses = [client.get("/rules/", **GZIP) for _ in range(10)]
    plain = client.get("/rules/").content
    assert {gzip.decompress(each.content) for each in responses} == {plain}
    assert len({each["Content-Length"] for each in responses}) > 1
    assert "Accept-Encoding" in responses[0]["Vary"]


def test_static_text_is_compressed_and_kept_for_a_year(client):
    address = static("css/base.css")
    response = client.get(address, **GZIP)
    assert gzip.decompress(response.getvalue()) == client.get(address).getvalue()
    assert response["Cache-Control"] == "max-age=31536000, public"
    font = client.get(static("vendor/literata-latin-400-normal.woff2"), **GZIP)
    assert font.getvalue().startswith(b"wOF2")
