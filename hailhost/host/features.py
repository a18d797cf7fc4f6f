"""What stands on the core. Each feature module has an `install(host)` that hooks it in."""

import importlib
import pkgutil

from attrs import frozen

import hailhost.host
from hailhost.host.fronts import Fronts
from hailhost.host.pages import Pages
from hailhost.tools.dispatch import Desk


@frozen
class Host:
    desk: Desk
    pages: Pages
    fronts: Fronts


def install_features(host: Host) -> None:
    for found in pkgutil.iter_modules(hailhost.host.__path__):
        if found.name.endswith("_feature"):
            importlib.import_module(f"hailhost.host.{found.name}").install(host)
