"""Where templates and static files are, and which edition of them this is."""
import hashlib
from pathlib import Path

import django

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them in the package, and a checkout has them beside it.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def compute_static_version() -> str:
    """Changes with any file. Hashed file names would break the scripts' imports."""
    digest = hashlib.sha256(django.__version__.encode())
    for path in sorted((ROOT / "static").rglob("*.*")):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:8]
