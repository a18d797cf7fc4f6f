"""The person's settings.

model      what they hold
document   to and from the JSON document, with every problem named by its key
file       settings.json on disk
"""

from hailhost.settings.file import SettingsFile
from hailhost.settings.model import (
    DEFAULT_WORKBENCH,
    Entry,
    Model,
    Models,
    Safety,
    Settings,
    Tasks,
    Workbench,
)

__all__ = [
    "DEFAULT_WORKBENCH",
    "Entry",
    "Model",
    "Models",
    "Safety",
    "Settings",
    "SettingsFile",
    "Tasks",
    "Workbench",
]
