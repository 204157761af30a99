"""Has the Makefile build the C library whenever pip builds the package."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARY = "libtopocert-python.so"


class MakeLibrary(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        build = os.environ.get("TOPOCERT_BUILD", "build")
        subprocess.run(["make", "python", f"BUILD={build}"], cwd=root, check=True)
        library = root / build / "python/topocert" / LIBRARY
        if version == "editable":
            shutil.copy(library, root / "python/topocert")
        else:
            build_data["force_include"][str(library)] = f"topocert/{LIBRARY}"
        # Through ctypes, one build serves every Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
