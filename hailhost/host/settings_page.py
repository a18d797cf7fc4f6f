"""The host's side of the Settings page. API keys come in from it and never go back out."""

import hashlib
import json
from typing import Any

from hailhost.errors import BadArguments, BrokenSettings
from hailhost.settings import Settings, SettingsFile
from hailhost.settings.document import InvalidDocument, from_document, to_document


def read_settings(file: SettingsFile) -> dict[str, Any]:
    """`settings.get`: what the form shows, or why the file is broken."""
    try:
        settings = file.load()
    except BrokenSettings as error:
        return {"broken": str(error)}
    document = to_document(settings)
    keyed = [slot for slot, model in document["models"].items() if model.pop("apiKey")]
    return {"settings": document, "keyed": keyed, "revision": _revision(settings), "path": str(file.path)}


def save_settings(file: SettingsFile, params: dict[str, Any]) -> dict[str, Any]:
    """`settings.save`: answers as `settings.get` does, or with `problems` and nothing written."""
    stored = file.load()
    if params.get("revision") != _revision(stored):
        raise BadArguments("The settings changed elsewhere since this page read them. Discard to see them.")
    document = params.get("settings")
    _restore_keys(document, stored)
    try:
        settings = from_document(document)
    except InvalidDocument as error:
        return {"problems": [{"path": list(each.path), "message": each.message} for each in error.problems]}
    file.save(settings)
    return read_settings(file)


def _restore_keys(document: Any, stored: Settings) -> None:
    """A model sent without `apiKey` keeps the one that it has."""
    models = document.get("models") if isinstance(document, dict) else None
    if isinstance(models, dict):
        for slot, model in to_document(stored)["models"].items():
            if isinstance(models.get(slot), dict):
                models[slot].setdefault("apiKey", model["apiKey"])


def _revision(settings: Settings) -> str:
    return hashlib.sha256(json.dumps(to_document(settings)).encode()).hexdigest()
