"""New tabs: those that agents open, and those that their pages open."""

from contextlib import suppress

import anyio

from hailhost.browser.clients import Client
from hailhost.browser.downloads import Downloads
from hailhost.browser.memory import Claim
from hailhost.browser.registry import Browser
from hailhost.chrome.link import ChromeError, Json
from hailhost.errors import HailError
from hailhost.policy import TabRole, TabType
from hailhost.tab.tab import Tab
from hailhost.text import tab_line

GROUP_TITLE = "HailBrowser"
_ARRIVAL_SECONDS = 1


class Opener:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._link = browser.link
        self._grouping = anyio.Lock()
        self._downloads = Downloads(browser)
        self._link.on("webNavigation.onCreatedNavigationTarget", self._page_opened)
        browser.on_tab.append(self._expect_windows)

    async def open(self, client: Client, *, role: TabRole | None = None, activate: bool = False) -> Tab:
        """A blank tab, held by the client and now its current one. Load it once attached, to miss nothing."""
        browser = self._browser
        browser.check_room()
        if role is None and client.workbench:
            role = TabRole(client.workbench, TabType.NAVIGATION)
        await anyio.lowlevel.checkpoint_if_cancelled()
        with anyio.CancelScope(shield=True):  # A tab that nobody knows to be ours could never be closed.
            created = await self._create(activate)
        browser.claims[created["id"]] = Claim(opened_by=client.id, role=role)
        browser.hold(client, created["id"], make_current=True)
        browser.tasks.start_soon(self._group, created["id"], role)
        return browser.tab(created["id"])

    async def _create(self, activate: bool) -> Json:
        try:
            created: Json = await self._link.call("tabs.create", {"url": "about:blank", "active": activate})
        except ChromeError:
            # On macOS Chrome runs on with no window.
            window = await self._link.call("windows.create", {"url": "about:blank", "focused": activate})
            created = window["tabs"][0]
        return created

    async def _group(self, tab_id: int, role: TabRole | None) -> None:
        title = f"{GROUP_TITLE}: {role.workbench}" if role else GROUP_TITLE
        # The tab may have closed, and pop-up windows and some browsers have no groups.
        with suppress(HailError):
            async with self._grouping:
                window_id = (await self._link.call("tabs.get", tab_id))["windowId"]
                groups = await self._link.call("tabGroups.query", {"windowId": window_id})
                if group := next((group for group in groups if group["title"] == title), None):
                    await self._link.call("tabs.group", {"tabIds": tab_id, "groupId": group["id"]})
                    return
                founding = {"tabIds": tab_id, "createProperties": {"windowId": window_id}}
                group_id = await self._link.call("tabs.group", founding)
                await self._link.call("tabGroups.update", group_id, {"title": title, "color": "blue"})

    def _expect_windows(self, tab: Tab) -> None:
        tab.debugger.on(
            "Page.windowOpen", lambda *_: tab.loading.expect("new tab", "a new tab", _ARRIVAL_SECONDS)
        )

    def _page_opened(self, opening: Json) -> None:
        browser = self._browser
        source, claim = browser.tabs.get(opening["sourceTabId"]), browser.claims.get(opening["sourceTabId"])
        if claim is None or not (claim.holder or claim.role):
            return
        # In a tab of their own, what the person opens between calls is theirs.
        if not claim.opened_by and not (source and source.was_just_driven):
            return
        tab_id = opening["tabId"]
        browser.claims[tab_id] = Claim(claim.holder or claim.opened_by, claim.holder, claim.role)
        browser.changed()
        browser.tasks.start_soon(self._group, tab_id, claim.role)
        if source:
            source.tell(f"A new tab opened, which is yours: {tab_line(tab_id, '', opening['url'])}")
            source.loading.finish("new tab")
            self._downloads.expect(source, opening["url"])  # Chrome closes a new tab that leads to a file.
