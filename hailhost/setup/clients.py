"""The entry for an MCP client: by the client's own command, in its plain JSON file, or as a snippet."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import attrs

from hailhost.errors import SetupFailed
from hailhost.setup.browsers import Computer
from hailhost.setup.changes import File, Plan, apply

ENTRY = "hailbrowser"
CLIENT_NAMES = ("claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini")
_COMMAND_SECONDS = 60


@attrs.frozen
class Client:
    title: str
    file: Path
    command: list[str]
    """What the entry runs."""
    adds: list[str] | None = None
    """The client's own command. Without one, the file is plain JSON that we may edit."""
    removes: list[str] | None = None
    section: str = "mcpServers"

    def add(self, *, dry_run: bool) -> tuple[bool, str]:
        """Whether the entry is now ours to remove, and what to tell the person."""
        if self.adds is None:
            return True, self._edit(add=True, dry_run=dry_run)
        if not shutil.which(self.adds[0]):
            return False, f"`{self.adds[0]}` is not on PATH. {self._by_hand()}"
        if dry_run:
            return True, f"{self.title}: would run {subprocess.list2cmdline(self.adds)}"
        failure = _run(self.adds)
        if failure and "already exists" in failure:
            return False, f'{self.title} already has an entry "{ENTRY}", which was left as it is.'
        if failure:
            raise SetupFailed(f"`{self.adds[0]}` did not add the entry: {failure}\n{self._by_hand()}")
        return True, f'{self.title}: added "{ENTRY}".'

    def remove(self, *, dry_run: bool) -> str:
        if self.adds is None:
            return self._edit(add=False, dry_run=dry_run)
        if self.removes and shutil.which(self.removes[0]):
            if dry_run:
                return f"{self.title}: would run {subprocess.list2cmdline(self.removes)}"
            if not _run(self.removes):
                return f'{self.title}: removed "{ENTRY}".'
        return f'{self.title}: delete the entry "{ENTRY}" from {self.file}.'

    def _by_hand(self) -> str:
        if self.file.suffix == ".toml":
            fields = (
                f"{key} = {json.dumps(value, ensure_ascii=False)}"
                for key, value in _entry(self.command).items()
            )
            snippet = "\n".join([f"[{self.section}.{ENTRY}]", *fields])
        else:
            snippet = json_snippet(self.command, self.section)
        return f"For {self.title}, add this to {self.file}:\n{snippet}"

    def _edit(self, *, add: bool, dry_run: bool) -> str:
        before = File(self.file).read()
        try:
            settings = json.loads(before) if before and before.strip() else {}
            servers = settings.setdefault(self.section, {})
            entry = servers.get(ENTRY, {})
            ours = [entry.get("command"), *entry.get("args", [])][: len(self.command)] == self.command
        except (ValueError, AttributeError, TypeError) as error:
            advice = self._by_hand() if add else f'Delete the entry "{ENTRY}" from it.'
            raise SetupFailed(
                f"{self.file} is not the JSON expected ({error}), so it was left alone. {advice}"
            ) from None
        if ours == add:
            return f"{self.title}: nothing to change in {self.file}."
        if add:
            servers[ENTRY] = entry | _entry(self.command)
        else:
            del servers[ENTRY]
        plan: Plan = {}
        mode, kept = 0o600, ""
        if before is not None:
            backup = _unused_backup(self.file)
            plan[File(backup)] = before
            mode, kept = self.file.stat().st_mode & 0o666, f", with a backup in {backup.name}"
        if dry_run:
            return f"{self.title}: would edit {self.file}{kept}."
        text = json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
        apply(plan | {File(self.file, mode): text.encode(errors="backslashreplace")})
        return f"{self.title}: edited {self.file}{kept}. Restart {self.title}."


def client_named(name: str, command: list[str], computer: Computer) -> Client:
    user, apps = computer.user, computer.app_settings
    for_user = ["--scope", "user", ENTRY]
    return {
        "claude-code": Client(
            "Claude Code",
            user / ".claude.json",
            command,
            ["claude", "mcp", "add", *for_user, "--", *command],
            ["claude", "mcp", "remove", *for_user],
        ),
        "claude-desktop": Client("Claude Desktop", apps / "Claude/claude_desktop_config.json", command),
        "cursor": Client("Cursor", user / ".cursor/mcp.json", command),
        "vscode": Client(
            "VS Code",
            apps / "Code/User/mcp.json",
            command,
            ["code", "--add-mcp", json.dumps({"name": ENTRY} | _entry(command))],
            section="servers",
        ),
        "codex": Client(
            "Codex",
            user / ".codex/config.toml",
            command,
            ["codex", "mcp", "add", ENTRY, "--", *command],
            ["codex", "mcp", "remove", ENTRY],
            section="mcp_servers",
        ),
        "gemini": Client(
            "Gemini CLI",
            user / ".gemini/settings.json",
            command,
            ["gemini", "mcp", "add", *for_user, *command],
            ["gemini", "mcp", "remove", *for_user],
        ),
    }[name]


def json_snippet(command: list[str], section: str = "mcpServers") -> str:
    return json.dumps({section: {ENTRY: _entry(command)}}, ensure_ascii=False)


def _entry(command: list[str]) -> dict[str, Any]:
    return {"command": command[0], "args": command[1:]}


def _unused_backup(path: Path) -> Path:
    backup, number = path.with_name(f"{path.name}.bak"), 1
    while backup.exists():
        number += 1
        backup = path.with_name(f"{path.name}.bak{number}")
    return backup


def _run(command: list[str]) -> str | None:
    """Why the command failed, if it did."""
    try:
        ran = subprocess.run(
            [shutil.which(command[0]) or command[0], *command[1:]],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_COMMAND_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = (ran.stderr + ran.stdout).decode(errors="replace").strip()
    return (said or f"exit status {ran.returncode}") if ran.returncode else None
