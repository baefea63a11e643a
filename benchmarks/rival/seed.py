"""Makes one topic of the posts on standard input, and prints how to reach it."""
import json
import sys
from typing import Any

import django
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

django.setup()
call_command("migrate", verbosity=0)
if connection.vendor == "sqlite":
    connection.cursor().execute("PRAGMA journal_mode = WAL")


def get_manager(label: str) -> Any:
    return apps.get_model(label).objects


texts = json.load(sys.stdin)
users = [get_user_model().objects.create_user(f"player{n}") for n in range(5)]
forum = get_manager("forum.Forum").create(name="Campaña", type=0)
for permission in get_manager("forum_permission.ForumPermission").filter(
    codename__in=["can_see_forum", "can_read_forum"]
):
    get_manager("forum_permission.UserForumPermission").create(
        permission=permission, anonymous_user=True
    )
topic = get_manager("forum_conversation.Topic").create(
    forum=forum, poster=users[0], subject="Diario", type=0, status=0
)
posts = get_manager("forum_conversation.Post")
for user in users:
    posts.create(topic=topic, poster=user, subject="Diario", content=texts.pop())
posts.bulk_create(
    posts.model(topic=topic, poster=users[n % 5], subject="Diario", content=text)
    for n, text in enumerate(texts)
)
topic.update_trackers()
if connection.vendor == "postgresql":
    connection.cursor().execute("ANALYZE")
place = [forum.slug, forum.pk, topic.slug, topic.pk]
print(reverse("forum_conversation:topic", args=place))
print(reverse("forum_conversation:post_create", args=place))
for user in users:
    client = Client()
    client.force_login(user)
    print(client.cookies["sessionid"].value)
