"""django-machina with debug off, cached templates and our page size."""
import os
from urllib.parse import urlsplit

from machina import MACHINA_MAIN_STATIC_DIR, MACHINA_MAIN_TEMPLATE_DIR

DIRECTORY, _URL = os.environ["DIRECTORY"], urlsplit(os.environ["DATABASE_URL"])

SECRET_KEY = "for a benchmark on loopback"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "machina.urls"
USE_TZ = True
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
INSTALLED_APPS = [
    *(
        f"django.contrib.{app}"
        for app in "auth contenttypes sessions messages staticfiles".split()
    ),
    "mptt",
    "haystack",
    "widget_tweaks",
    "machina",
    *(
        f"machina.apps.forum{app}"
        for app in (
            "",
            "_conversation",
            "_conversation.forum_attachments",
            "_conversation.forum_polls",
            *"_feeds _moderation _search _tracking _member _permission".split(),
        )
    ),
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [MACHINA_MAIN_TEMPLATE_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "machina.core.context_processors.metadata",
            ]
        },
    }
]
_SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{DIRECTORY}/forum.sqlite3"}
_POSTGRESQL = {
    "ENGINE": "django.db.backends.postgresql",
    "NAME": _URL.path[1:],
    "USER": _URL.username,
    "PASSWORD": _URL.password,
    "HOST": _URL.hostname,
    "PORT": _URL.port,
}
DATABASES = {
    "default": (_POSTGRESQL if _URL.scheme else _SQLITE) | {"CONN_MAX_AGE": 600}
}
CACHES = {
    name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    for name in ("default", "machina_attachments")
}
HAYSTACK_CONNECTIONS = {
    "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [MACHINA_MAIN_STATIC_DIR]
MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE = 25
MACHINA_DEFAULT_AUTHENTICATED_USER_FORUM_PERMISSIONS = [
    "can_see_forum",
    "can_read_forum",
    "can_reply_to_topics",
    "can_edit_own_posts",
    "can_post_without_approval",
]
