"""Bundles the extension, the manifests and axe-core, which so needs neither Node nor a committed copy."""

import shutil
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = "hailhost/bundled"
NOTICE = """\
axe.min.js is axe-core, unmodified, under the Mozilla Public License 2.0.
Licence: https://mozilla.org/MPL/2.0/
Source:  https://github.com/dequelabs/axe-core

{banner}
"""


class Bundle(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            write_axe(Path(self.root, BUNDLED, "axe"))
            return
        # Not in the source tree, which may be read-only.
        self.axe = Path(tempfile.mkdtemp())
        write_axe(self.axe)
        build_data["force_include"][str(self.axe)] = f"{BUNDLED}/axe"
        for name in ("extension", "manifests"):
            build_data["force_include"][str(Path(self.root, name))] = f"{BUNDLED}/{name}"

    def finalize(self, version, build_data, artifact_path):
        if version != "editable":
            shutil.rmtree(self.axe)


def write_axe(folder):
    source = distribution("axe-playwright-python").locate_file("axe_playwright_python/axe.min.js")
    script = Path(source).read_bytes()
    banner = script[: script.index(b"*/") + 2].decode()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "axe.min.js").write_bytes(script)
    (folder / "NOTICE").write_text(NOTICE.format(banner=banner), encoding="utf-8")
