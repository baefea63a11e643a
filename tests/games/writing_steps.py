"""What the tests of writing and keeping up do again and again."""
import re
from html import unescape

from django.core import mail

from games.actions.posts.editing import edit_post
from games.markup.render import extract_plain_text
from games.models.posts import Post
from games.selectors.timeline.rows import load_item_rows
from games.tasks.notification_mail import send_notice_mail
from tests.table import get_text


def wrap_secret(names, text="CASIOPEA"):
    return f"[secreto={names}]{text}[/secreto]"


def compose(person, route="scene-post", *, scene=None, **fields):
    """Press one of the composer's buttons, without JavaScript."""
    form = {"voice": person.voice, "audience": "everyone", "text": "Hola"} | fields
    return person.send(route, (scene or person.table.scene).pk, **form)


def edit(person, item, text, **extra):
    post = Post.objects.get(pk=item.pk)
    edit_post(person.viewer, post, text=text, **{"notes": ""} | extra)


def get_html(person, item):
    (row,) = load_item_rows(person.viewer, item.pk)
    return f"{row.html}{row.notes_html}"


def read_by(person, item):
    return extract_plain_text(get_html(person, item))


def get_composer_text(page):
    page = page if isinstance(page, str) else get_text(page)
    return unescape(re.search(r'<textarea id="text".*?\n(.*?)</text', page, re.S)[1])


def get_hidden_value(response, name):
    return re.search(f'name="{name}" value="([^"]*)"', get_text(response))[1]


def has_badge(person):
    return '<span id="news">' in person.read_page("board")


def list_notices(person):
    return re.findall(r'class="row-title"[^>]*>([^<]*)', person.read_page("notices"))


def set_email_addresses(settings, people):
    settings.SENDS_MAIL = True
    for person in people:
        if person.user.is_authenticated:
            person.user.email = f"{person.user.username}@example.org"
            person.user.is_email_confirmed = True
            person.user.save()


def send_due_mail():
    """What the sweep sends now, by its recipient's role."""
    mail.outbox.clear()
    send_notice_mail()
    sent = {re.match(r"user_(\w+)", each.to[0])[1]: each for each in mail.outbox}
    assert len(sent) == len(mail.outbox)
    return sent
