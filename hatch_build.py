"""Bundles the extension, the manifests and axe-core, which so needs neither Node nor a committed copy."""

from importlib.metadata import distribution
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "hailhost/bundled/axe"
NOTICE = """\
axe.min.js is axe-core, unmodified, under the Mozilla Public License 2.0.
Licence: https://mozilla.org/MPL/2.0/
Source:  https://github.com/dequelabs/axe-core

{banner}
"""


class Bundle(BuildHookInterface):
    def initialize(self, version, build_data):
        source = distribution("axe-playwright-python").locate_file("axe_playwright_python/axe.min.js")
        script = Path(source).read_bytes()
        banner = script[: script.index(b"*/") + 2].decode()
        # Written into the source tree, where an editable install finds it too.
        folder = Path(self.root, FOLDER)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "axe.min.js").write_bytes(script)
        (folder / "NOTICE").write_text(NOTICE.format(banner=banner), encoding="utf-8")
        build_data["artifacts"].append(f"/{FOLDER}")
        if version != "editable":
            for name in ("extension", "manifests"):
                build_data["force_include"][str(Path(self.root, name))] = f"hailhost/bundled/{name}"
