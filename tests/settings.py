"""The product's settings, in a throwaway data directory and with a quick hasher."""
import os
from tempfile import TemporaryDirectory

_data = TemporaryDirectory(prefix="hipernova-tests-")
for _name in list(os.environ):
    if _name.startswith(("HIPERNOVA_", "EMAIL_")) or _name in ("PORT", "REDIS_URL"):
        del os.environ[_name]
os.environ["HIPERNOVA_DATA"] = _data.name
os.environ["HIPERNOVA_MIN_FREE_MB"] = "1"

from hipernova_site.settings import *  # noqa: E402, F401, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
