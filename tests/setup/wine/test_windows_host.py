"""A Windows front and a Windows host, joined by the named pipe, drive a real Chromium on Linux.

Chromium's launcher here does what Chrome does on Windows: it looks the manifest up in the registry, and
runs the .bat that it names through cmd. Started by scripts/test-under-wine.sh.
"""

import json
import os
import subprocess

import anyio

from hailhost.setup.front_client import front_client
from tests.support import chrome as harness
from tests.support.agent import ref_in
from tests.support.waiting import eventually

PYTHON = os.environ["WINDOWS_PYTHON"]
# Under Wine, Python cannot start with a file of Linux's as its stderr.
WINE_ON_PIPES = ["bash", "-c", 'exec wine "$@" 2> >(cat >&2)', "wine"]
AS_CHROME_DOES = r"""
import json, os, pathlib, subprocess, sys, winreg
key = r"Software\Google\Chrome\NativeMessagingHosts\com.hailbrowser.host"
launcher = json.loads(pathlib.Path(winreg.QueryValue(winreg.HKEY_CURRENT_USER, key)).read_bytes())["path"]
line = f'"{os.environ["COMSPEC"]}" /d /s /c ""{launcher}" {sys.argv[1]} --parent-window=0"'
bare = {"SYSTEMROOT": os.environ["SYSTEMROOT"], "PATH": ""}
subprocess.run(line, env=bare, stdin=sys.stdin, stdout=sys.stdout, stderr=subprocess.DEVNULL)
"""


def hailhost(*arguments):
    command = ["wine", PYTHON, "-X", "utf8", "-m", "hailhost.cli", *arguments]
    ran = subprocess.run(command, input="", capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_a_windows_front_fills_a_form_through_a_windows_host(tmp_path, monkeypatch, site):
    home = tmp_path / "山田 太郎"
    monkeypatch.setenv("HAILHOST_HOME", f"Z:{home}")
    chrome = harness.Chrome(tmp_path)
    (tmp_path / "start.py").write_text(AS_CHROME_DOES)
    (chrome.home.bin / "host").write_text(
        f'#!/bin/sh\nwine "{PYTHON}" "{tmp_path}/start.py" "$1" 2>/dev/null\n'
    )
    # Wine's locks are invisible from here, so the harness goes by the host's record alone.
    monkeypatch.setattr(harness, "discover", lambda _: list(home.glob("run/host-*.json")))
    said = hailhost("install", "--user-data-dir", f"Z:{chrome.profile}")
    entry = json.loads(next(line for line in said.splitlines() if "mcpServers" in line))["mcpServers"][
        "hailbrowser"
    ]
    site.route("/sent", "Thank you")
    url = site.page(
        "<form method=post action=/sent><textarea name=t aria-label=Note></textarea><button>Send</button>"
    )

    async def fill():
        async with front_client([*WINE_ON_PIPES, entry["command"], *entry["args"]]) as call:
            page = await call("tabs_create", {"url": url})
            await call("type", {"ref": ref_in(page, "Note"), "text": "雹\nhail"})
            await call("click", {"ref": ref_in(page, "Send")})
            return await call("javascript", {"code": f"'{'x' * 3_000_000}'.length"})

    try:
        with chrome:
            assert "3000000" in anyio.run(fill)
            assert "Every link works." in hailhost("doctor")
        eventually(lambda: not list(home.glob("run/*.pipe")), "the host to leave with the browser")
    finally:
        hailhost("uninstall")
    assert [request.body for request in site.requests_to("/sent")] == [b"t=%E9%9B%B9%0D%0Ahail"]
