"""Loading a URL, stepping through history, and reloading, which also rescues a stuck tab."""

from contextlib import suppress

import anyio

from hailhost.chrome.link import ChromeError
from hailhost.errors import ActionFailed, BlockedPage, DialogOpen, DocumentGone, RefusedByPolicy, TabLost
from hailhost.policy import Policy, normalize_url
from hailhost.tab.report import SETTLE_SECONDS, Action
from hailhost.tab.tab import is_web_page
from hailhost.tab.turn import Turn
from hailhost.text import show_url

_REPORT_MARGIN_SECONDS = 0.5


def check_destination(policy: Policy, url: str) -> str:
    """The URL as Chrome will read it."""
    url = normalize_url(url)
    policy.check_navigation(url)
    if not is_web_page(url):
        raise BlockedPage(
            f"{show_url(url, 100)} is a blocked page: Chrome lets no extension into the Web Store."
        )
    return url


async def load(turn: Turn, url: str) -> str:
    """`url` has passed `check_destination`, or is the person's own."""
    tab = turn.tab
    try:
        await turn.attach()
    except (BlockedPage, RefusedByPolicy, TabLost):
        await _rescue(turn, "tabs.update", {"url": "about:blank"})
    with Action(turn) as action:
        action.start()
        commits = tab.loading.commits
        tab.loading.expect(turn.main.id, show_url(url, 100))
        turn.caveat = f"The load of {show_url(url, 100)} was stopped unless it had already begun to show."
        try:
            started = await tab.debugger.send("Page.navigate", {"url": url})
        except DialogOpen:
            return await action.tell("The page has not been left yet.")
        if started.get("isDownload"):
            tab.loading.finish(turn.main.id)
            return await action.finish(
                f"{show_url(url)} is a download, so the tab stays where it was.", quiet=True
            )
        if error := started.get("errorText"):
            with anyio.move_on_after(1):
                await tab.loading.until(lambda: not tab.loading.heading_for)
            tab.told_url = (turn.main.epoch, turn.main.url)
            raise ActionFailed(_why_not_loaded(url, error, tab.loading.status))
        if "loaderId" not in started:
            tab.loading.finish(turn.main.id)
            with suppress(DialogOpen, DocumentGone):
                await turn.run(turn.main, "settle.settle")
            return await _after_move_within(turn, action)
        return await _after_load(turn, action, commits)


async def step(turn: Turn, by: int) -> str:
    await turn.attach()
    tab = turn.tab
    history = await tab.debugger.send("Page.getNavigationHistory")
    index = history["currentIndex"] + by
    if not 0 <= index < len(history["entries"]):
        raise ActionFailed(f"There is no page to go {'back' if by < 0 else 'forward'} to in this tab.")
    entry = history["entries"][index]
    tab.check_page(entry["url"], turn.policy)
    return await _load_by(turn, "Page.navigateToHistoryEntry", {"entryId": entry["id"]})


async def reload(turn: Turn) -> str:
    tab = turn.tab
    if tab.dialogs.open:
        await tab.dialogs.answer(False).wait()
    described = await tab.describe()
    tab.check_page(described["url"], turn.policy)
    if tab.debugger.attached and not tab.is_stuck:
        await turn.attach()
        return await _load_by(turn, "Page.reload", {})
    with Action(turn) as action:
        await _rescue(turn, "tabs.reload")
        return await action.tell("Reloaded.")


async def _load_by(turn: Turn, method: str, params: dict[str, object]) -> str:
    tab, loading = turn.tab, turn.tab.loading
    with Action(turn) as action:
        action.start()
        commits = loading.commits
        loading.expect(turn.main.id, "the page")
        window = loading.window
        assert window
        turn.caveat = "The navigation was stopped unless it had already begun to show."
        try:
            await tab.debugger.send(method, params)
            await loading.until(lambda: turn.main.id not in window.awaited)
            # A page back from the cache stops loading before it says that it has come.
            await turn.steadily(lambda: turn.run(turn.main, "settle.settle"))
        except DialogOpen:
            return await action.tell("The page has not been left yet.")
        if loading.commits == commits:
            return await _after_move_within(turn, action)
        return await _after_load(turn, action, commits)


async def _after_move_within(turn: Turn, action: Action) -> str:
    await action.settle()
    return await action.tell("", arrived=True)


async def _after_load(turn: Turn, action: Action, commits: int) -> str:
    loading = turn.tab.loading
    with suppress(DialogOpen, BlockedPage, RefusedByPolicy):
        await loading.until(lambda: loading.commits > commits)
        with anyio.move_on_at(turn.scope.deadline - _REPORT_MARGIN_SECONDS):
            await loading.until(lambda: loading.is_parsed)
            # One image that never comes must not hold up a page that is otherwise there.
            with anyio.move_on_after(SETTLE_SECONDS):
                await action.await_page()
    if turn.main.is_error_page:
        turn.tab.told_url = (turn.main.epoch, turn.main.url)
        raise ActionFailed(_why_not_loaded(turn.main.url, loading.error or "an error page", loading.status))
    report = await action.tell("")
    if (loading.status or 0) >= 400:
        raise ActionFailed(report)
    return report


async def _rescue(turn: Turn, method: str, *args: object) -> None:
    """Leaves a page that the debugger cannot work with, by Chrome's own hand, and attaches again."""
    tab = turn.tab
    tab.detach()
    await tab.services.link.call(method, tab.id, *args)
    while (await tab.describe())["status"] != "complete":
        await anyio.sleep(0.02)
    with suppress(ChromeError):
        await turn.attach()


def _why_not_loaded(url: str, error: str, status: int | None) -> str:
    if status and status >= 400:
        return f"{show_url(url)} did not load: the server answered HTTP {status}."
    if "BLOCKED" in error or "UNSAFE" in error:
        return f"Chrome blocked {show_url(url)}: {error}."
    if "ABORTED" in error:
        return f"{show_url(url)} gave no page, so the tab stays where it was ({error})."
    return f"{show_url(url)} did not load: {error}. Check the address, or try again."
