"""Handlers: arguments in, an action, a sentence out. Importing a module here registers its handlers."""

import importlib
import pkgutil


def load_handlers() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
