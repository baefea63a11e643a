"""docs/operating.md describes each environment variable."""
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import lazy

from hipernova_site import assets
from hipernova_site import environment as env

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = env.read("HIPERNOVA_DATA", Path, "data").expanduser().resolve()
BIND = env.read("HIPERNOVA_BIND", str, "127.0.0.1")
PORT = env.read("PORT", env.parse_port, "8000")
SITE_URL = env.read("HIPERNOVA_URL", env.parse_origin, f"http://127.0.0.1:{PORT}")
SIGNUP_IS_OPEN = env.read("HIPERNOVA_SIGNUP", env.is_open, "open")

DEBUG = False
# Lazy, so that `hipernova verify` leaves no data directory behind.
SECRET_KEY = lazy(env.load_secret_key, str)(DATA_DIR)
SITE_HOST = str(urlsplit(SITE_URL).hostname)
ALLOWED_HOSTS = [SITE_HOST, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "hipernova_site.errors.handle_csrf_failure"
CSRF_COOKIE_HTTPONLY = True

# Daphne serves plain HTTP, so an https address means that a proxy stands in front.
IS_HTTPS = SITE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = IS_HTTPS
if IS_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind the operator's other sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "hipernova_site",
    "hipernova_site.accounts",
    "games",
    "characters",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "hipernova_site.compression.compression",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hipernova_site.middleware.policy_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "hipernova_site.middleware.reader_locale",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "games.web.drafts.delete_submitted_draft",
]
ROOT_URLCONF = "hipernova_site.urls"
TEMPLATES = [
    {
        "BACKEND": "hipernova_site.templating.Jinja2",
        "DIRS": [assets.ROOT / "templates"],
        "OPTIONS": {"environment": "hipernova_site.jinja.environment"},
    },
    {
        # For Django's admin alone.
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
]

_SQLITE = {
    "ENGINE": "hipernova_site.sqlite",
    "NAME": DATA_DIR / "hipernova.sqlite3",
    "OPTIONS": {"timeout": 30},
}
DATABASES = {
    "default": (env.read("DATABASE_URL", env.parse_database_url) or _SQLITE)
    | {"CONN_MAX_AGE": 600}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Each thread keeps one database connection.
REQUEST_THREADS, UPLOAD_THREADS = 8, 3
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels.layers.InMemoryChannelLayer",
        # A quiet day must not end the hub's subscription.
        "CONFIG": {"capacity": 10_000, "group_expiry": 10**9},
    }
}
REDIS_URL = env.read("REDIS_URL", env.parse_redis_url)
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        # The other Redis layer does not survive a restart of Redis.
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {
            "hosts": [env.get_aioredis_options(REDIS_URL)],
            # Pub/sub ignores the database's number, by which two sites share a Redis.
            "prefix": f"hipernova{urlsplit(REDIS_URL).path.strip('/') or 0}",
            "on_reconnect": "reconnected",
        },
    }
    CACHES = {
        "default": {
            "BACKEND": "hipernova_site.cache.CountingCache",
            "LOCATION": [REDIS_URL],
            "OPTIONS": {"socket_timeout": 0.5},
        }
    }

AUTH_USER_MODEL = "accounts.User"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
AUTHENTICATION_BACKENDS = ["hipernova_site.sessions.ModelBackend"]
SESSION_ENGINE = "hipernova_site.sessions"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 90 * 24 * 3600

_MAIL = env.read("EMAIL_URL", env.parse_email_url)
vars().update(_MAIL)
SENDS_MAIL = bool(_MAIL)
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.read("EMAIL_FROM", str, f"hipernova@{SITE_HOST}")

LANGUAGE_CODE = "es"
LANGUAGES = [("es", "Español"), ("en", "English")]
LOCALE_PATHS = [BASE_DIR / "hipernova_site" / "locale"]
USE_TZ = True
TIME_ZONE = env.read("HIPERNOVA_TIME_ZONE", env.time_zone, "UTC")

STATIC_URL = f"/static/{assets.compute_static_version()}/"
STATICFILES_DIRS = [assets.ROOT / "static"]
WHITENOISE_MAX_AGE = 365 * 24 * 3600
WHITENOISE_USE_FINDERS = True
# No URL leads here: uploads are served by views that check who is asking.
MEDIA_ROOT = DATA_DIR / "uploads"
JOBS_DIR = DATA_DIR / "jobs"
ACCOUNT_QUOTA_BYTES = env.read(
    "HIPERNOVA_ACCOUNT_QUOTA_MB", env.parse_megabytes, "2000"
)
MIN_FREE_BYTES = env.read("HIPERNOVA_MIN_FREE_MB", env.parse_megabytes, "250")
MAX_REQUEST_BYTES = 12 * 2**20
# A sheet with every list full.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 3_000
FILE_UPLOAD_HANDLERS = [
    "hipernova_site.uploads.FewFilesUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "hipernova_site.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Below ERROR these log refused and slow paths, and invitations are paths.
        "daphne": {"level": "ERROR"},
        "django": {"level": "ERROR"},
    },
}
