"""Puts into the wheel what lies outside the packages, or is not kept in git."""
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        subprocess.run(["make", "static/vendor/installed"], cwd=self.root, check=True)
        compiling = "pybabel -q compile -D django -d hipernova_site/locale"
        subprocess.run(compiling.split(), cwd=self.root, check=True)
        build_data["artifacts"].append("*.mo")
        for directory in ("static", "templates"):
            source = str(Path(self.root, directory))
            build_data["force_include"][source] = f"hipernova_site/bundled/{directory}"
