"""The launcher that a browser runs, and the manifest that tells it to."""

import json
import shlex
import sys
from pathlib import Path

from hailhost.paths import Home, bundled, write_atomically

HOST_NAME = "com.hailbrowser.host"
EXTENSION_ID = "lablhnmjidfkbbkgnhibgjbplclfkgnd"
# Keeps the working folder and PYTHON* variables off sys.path. Unlike -I, it allows `pip install --user`.
ISOLATION = ("-E", "-P")


def register_in_profile(home: Home, user_data_dir: Path, *, launched: bool) -> None:
    """Lets the browser that runs on `user_data_dir` start this installation's host."""
    launcher = home.bin / ("launched-host" if launched else "host")
    arguments = " ".join([*ISOLATION, "-m", "hailhost.host", *(["--launched"] if launched else [])])
    script = (bundled("manifests") / "launcher.sh").read_text("utf-8")
    script = script.format(
        home=shlex.quote(str(home.root)), python=shlex.quote(sys.executable), arguments=arguments
    )
    write_atomically(launcher, script.encode(), 0o700)
    manifest = json.loads((bundled("manifests") / "host.json").read_bytes()) | {"path": str(launcher)}
    write_atomically(
        user_data_dir / "NativeMessagingHosts" / f"{HOST_NAME}.json", json.dumps(manifest).encode()
    )
