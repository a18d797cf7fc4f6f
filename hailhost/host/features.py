"""What a feature gets to hook into. Each `*_feature` module has an `install(host)`."""

from attrs import frozen

from hailhost.host.fronts import Fronts
from hailhost.host.pages import Pages
from hailhost.tools.dispatch import Desk


@frozen
class Host:
    desk: Desk
    pages: Pages
    fronts: Fronts
