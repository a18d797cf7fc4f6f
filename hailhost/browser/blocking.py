"""Keeps held tabs, and the tabs that they open, from requesting what the policy refuses.

A tab's gate needs the debugger, and a new tab's first request beats any attach. So Chrome is given session
rules for two kinds of tab:

- Tabs yet to be opened, while a tab is being driven. A rule can name these only as "none of the tabs that
  exist, and requested by that tab's sites", so it lasts no longer than a gesture's right to open a window.
- Tabs that an agent holds and whose gate is not closed yet, by their ids.
"""

from collections import defaultdict
from contextlib import suppress

import anyio

from hailhost.browser.registry import Browser
from hailhost.browser.request_rules import PRIORITIES, rules_for
from hailhost.chrome.link import Json, Reply
from hailhost.errors import BrokenSettings, HailError
from hailhost.policy import Policy, Reach, TabRole
from hailhost.tab.tab import Tab
from hailhost.urls import origin_of

_EXPIRY_CHECK_SECONDS = 0.5
_DOCUMENTS = ["main_frame", "sub_frame"]


def _initiators(tab: Tab) -> list[str] | None:
    """The hosts that a tab's frames run as. None where one has no origin that a rule could name (a sandbox)."""
    hosts = set()
    for frame in [frame for frame in tab.frames if not frame.is_error_page]:
        if origin := origin_of(frame.origin or frame.url):
            hosts.add(origin.host)
        elif frame.origin is not None and (frame.parent or frame.url != "about:blank" or tab.gate.ran_script):
            return None
    return sorted(hosts)


class Blocker:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._link = browser.link
        self._tab_ids: set[int] = set()
        self._driven: dict[Tab, tuple[Reach, Json]] = {}
        """The latest last: where two tabs of one site differ in their limits, its rules win."""
        self._rules: list[Json] = []
        self._highest_id = 0
        self._update: Reply | None = None
        self._is_ready = anyio.Event()
        self._link.on("tabs.onCreated", lambda described: self._tab_ids.add(described["id"]))
        self._link.on("tabs.onRemoved", self._tab_closed)
        self._link.on("webNavigation.onCreatedNavigationTarget", self._page_opened)
        browser.on_tab.append(self._take_on)
        browser.on_change.append(self.refresh)
        browser.tasks.start_soon(self._start)

    def refresh(self) -> None:
        """Follows a change of holds or settings. Under broken settings the rules stay as they are."""
        with suppress(BrokenSettings):
            for tab in self._browser.tabs.values():
                tab.gate.follow_settings()
            self._install()

    async def _start(self) -> None:
        with suppress(HailError):
            self._tab_ids |= {described["id"] for described in await self._link.call("tabs.query", {})}
            left_over = await self._link.call("declarativeNetRequest.getSessionRules")
            self._rules = left_over
            self._highest_id = max((rule["id"] for rule in left_over), default=0)
        self._is_ready.set()
        self.refresh()

    def _tab_closed(self, tab_id: int, _: Json) -> None:
        self._tab_ids.discard(tab_id)
        if self._driven:
            self.refresh()

    def _take_on(self, tab: Tab) -> None:
        tab.gate.before_acting = self._arm
        with suppress(BrokenSettings):
            tab.gate.follow_settings()

    async def _arm(self, tab: Tab) -> None:
        assert tab.turn
        policy = tab.turn.policy
        if not (policy.restricts or self._rules):
            return
        await self._is_ready.wait()
        hosts = _initiators(tab)
        was_idle = not self._driven
        self._driven.pop(tab, None)
        if policy.restricts and hosts != []:
            scope = {"resourceTypes": ["main_frame"], "excludedTabIds": sorted(self._tab_ids)}
            self._driven[tab] = policy.reach(), scope | ({"initiatorDomains": hosts} if hosts else {})
            if was_idle:
                self._browser.tasks.start_soon(self._expire)
        self._install()
        if self._update:
            await self._update.wait()

    async def _expire(self) -> None:
        while self._driven:
            await anyio.sleep(_EXPIRY_CHECK_SECONDS)
            self.refresh()

    def _install(self) -> None:
        if not self._is_ready.is_set():
            return
        self._driven = {tab: rules for tab, rules in self._driven.items() if self._may_open_tabs(tab)}
        scopes = [*self._driven.values(), *self._ungated()]
        compiled = (
            rules_for(reach, scope, 1 + band * PRIORITIES) for band, (reach, scope) in enumerate(scopes)
        )
        rules = [
            {"id": number, **rule} for number, rule in enumerate((r for each in compiled for r in each), 1)
        ]
        if rules == self._rules and not (self._update and self._update.error):
            return
        self._rules, self._highest_id = rules, max(self._highest_id, len(rules))
        change = {"removeRuleIds": list(range(1, self._highest_id + 1)), "addRules": rules}
        self._update = self._link.start("declarativeNetRequest.updateSessionRules", change)

    def _may_open_tabs(self, tab: Tab) -> bool:
        return tab.id in self._tab_ids and (tab.was_just_driven or tab.dialogs.open is not None)

    def _ungated(self) -> list[tuple[Reach, Json]]:
        browser = self._browser
        by_role: defaultdict[TabRole | None, list[int]] = defaultdict(list)
        for tab_id, claim in browser.claims.items():
            tab = browser.tabs.get(tab_id)
            if claim.opened_by and claim.holder and not (tab and tab.gate.is_closed):
                by_role[claim.role].append(tab_id)
        policies = [(Policy(browser.services.settings.load(), role), ids) for role, ids in by_role.items()]
        return [
            (policy.reach(), {"resourceTypes": _DOCUMENTS, "tabIds": ids})
            for policy, ids in policies
            if policy.restricts
        ]

    def _page_opened(self, opening: Json) -> None:
        """Runs after the new tab was given to its opener's holder. One that Chrome stopped shows only an error."""
        browser, tab_id = self._browser, opening["tabId"]
        source = browser.tabs.get(opening["sourceTabId"])
        if source is None or source not in self._driven or not browser.holder_of(tab_id):
            return
        with suppress(BrokenSettings):
            if origin_of(opening["url"]) and (refusal := source.policy().refusal(opening["url"])):
                for news in [news for news in source.news if f"[tab {tab_id}]" in news]:
                    source.news.remove(news)
                source.gate.report(f"Refused by policy: {refusal}")
                browser.forget_tab(tab_id, quietly=True)
                self._link.start("tabs.remove", tab_id)
