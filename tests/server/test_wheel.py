"""The two ways to install, into an environment that has never seen the checkout."""
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


@pytest.fixture
def source(tmp_path_factory):
    """A repository with what would be committed now, and nothing built."""
    directory = tmp_path_factory.mktemp("source")
    listing = run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    author = "-c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false"
    for step in ("init --quiet", "add .", f"{author} commit --message All"):
        run("git", *step.split(), cwd=directory)
    return directory


@pytest.fixture(scope="module")
def pip(tmp_path_factory):
    directory = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", directory)
    return directory / "bin/pip"


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_serves_the_demo_from_an_empty_directory(
    way, source, pip, site
):
    what = f"git+{source.as_uri()}"
    if way == "wheel":
        run(pip, "wheel", "--no-deps", ".", cwd=source)
        (what,) = source.glob("*.whl")
    run(pip, "uninstall", "--yes", "hipernova")
    run(pip, "install", "--constraint", ROOT / "requirements.lock", what)
    shutil.rmtree(source)

    site.command = pip.with_name("hipernova")
    del site.environment["HIPERNOVA_DATA"]
    gm = site.add_demo().start().visitor("demo-dj")
    page = gm.get(site.scene)
    assert "Saltar al contenido" in page
    files = set(re.findall(r'"(/static/[^"]+)"', page))
    (htmx,) = (file for file in files if "htmx" in file)
    font = htmx.replace("htmx.min.js", "literata-latin-400-normal.woff2")
    assert all(map(gm.get, [*files, font]))

    site.environment["REDIS_URL"] = "redis://127.0.0.1"
    assert "its 'redis' extra" in site.run("serve").stderr
