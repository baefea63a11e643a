"""What people do with sheets, through the pages that they would use."""
import json
import re
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from games.actions.campaigns.settings import update_campaign
from games.selectors.sheets.loading import load_sheet
from tests.table import get_text


class _Fields(HTMLParser):
    """What a browser would send for the editor's form, untouched."""

    def __init__(self, html):
        super().__init__()
        self.values, self._select, self._textarea = {}, None, None
        self.feed(html.partition('id="editor">')[2].partition("</form>")[0])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and given["type"] != "checkbox":
            self.values[given["name"]] = given["value"]
        elif tag == "input" and "checked" in given:
            self.values[given["name"]] = "on"
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and (
            "selected" in given or self._select not in self.values
        ):
            self.values[self._select] = given.get("value")
        elif tag == "textarea":
            self._textarea = given["name"]

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea] = data.removeprefix("\n").replace("\n", "\r\n")
            self._textarea = None
        elif self.values.get(self._select, "") is None:
            self.values[self._select] = data


class OpenEditor:
    """An editor's page, left open in someone's browser."""

    def __init__(self, person, route, key):
        self._client, self._url = person.client, reverse(route, args=[key])
        self.fields = _Fields(person.read_page(route, key, edit="")).values

    def send(self, typed):
        response = self._client.post(self._url, self.fields | typed)
        self.text = get_text(response)
        self.fields = _Fields(self.text).values or self.fields
        return response.status_code

    def save_values(self, typed=()):
        return self.send(dict(typed) | {"save": ""}) == 302


def play_under(table, system):
    update_campaign(table.gm.viewer, system=system)
    table.campaign.refresh_from_db()


def open_sheet(person, character_id=None):
    return OpenEditor(person, "sheet-edit", character_id or person.voice)


def fill_in(person, typed, character_id=None):
    editor = open_sheet(person, character_id)
    assert editor.save_values(typed), find_errors(editor.text)


def set_house_rules(table, typed):
    editor = OpenEditor(table.gm, "house-rules", table.campaign.pk)
    assert editor.save_values(typed), find_errors(editor.text)


def get_document(person, character_id=None):
    return load_sheet(person.viewer, character_id or person.voice).document


def find_errors(html):
    return " ".join(re.findall(r'class="error"[^>]*>(.*?)</', html, re.S))


def extract_id(redirect):
    assert redirect.status_code == 302, find_errors(get_text(redirect))
    return redirect.url.split("/")[2]


def get_last_entry(table):
    return json.loads(table.campaign.entries.latest("seq").body)


def upload(person, content, route="character-upload"):
    file = SimpleUploadedFile("character.json", content)
    return person.send(route, person.table.campaign.pk, file=file)


def download(person, character_id):
    return person.get("character-download", character_id).content
