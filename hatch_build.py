"""Compiles the translations while building, so installing needs no gettext tools."""

from pathlib import Path
from typing import Any

from babel.messages.frontend import CommandLineInterface
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ASSET_FOLDERS = ["locale", "static", "templates"]


class AssetsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        root = Path(self.root)
        CommandLineInterface().run(["pybabel", "compile", "-D", "django", "-d", f"{root}/locale"])
        if version != "editable":
            # Inside a package, so that they claim no top-level name in site-packages.
            for folder in ASSET_FOLDERS:
                build_data["force_include"][str(root / folder)] = f"config/assets/{folder}"
