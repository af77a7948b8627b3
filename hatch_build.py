"""Build hook: places testlib.h in the package, and the templates and static files in the wheel."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TESTLIB_SHA256 = "bb323e3c89285214966076e0d23d5a295c5f6126da7ff198c1276ddb95ecb1a0"  # 0.9.45
TESTLIB_PATH = "judge/languages/include/testlib.h"


class PackageDataHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        # testlib (MIT) has no package of its own, and we commit no third-party code.
        source = distribution("autocode-mcp").locate_file("autocode_mcp/templates/testlib.h")
        header = source.read_bytes()
        if hashlib.sha256(header).hexdigest() != TESTLIB_SHA256:
            raise RuntimeError(f"{source} is not the expected testlib.h 0.9.45")
        target = Path(self.root, TESTLIB_PATH)
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(header)
        build_data["artifacts"].append(TESTLIB_PATH)
        if version != "editable":
            for folder in ("templates", "static"):
                build_data["force_include"][folder] = f"autocode_site/{folder}"
