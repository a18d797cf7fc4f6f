from hailhost.browser.registry import MOST_TABS
from hailhost.host.fronts import MOST_CALLS
from hailhost.tab.actor import MAILBOX_DEPTH
from tests.faults.harness import in_step
from tests.support.agent import tab_in
from tests.support.waiting import eventually


def test_a_full_mailbox_refuses_at_once_and_loses_nothing(open_page, hold):
    page = open_page("<script>var order = []</script>")
    first = page.agent.start("javascript", code=f"await fetch('{hold.url}')")
    hold.wait()
    queued = [page.agent.start("javascript", code=f"order.push({n})") for n in range(MAILBOX_DEPTH)]
    in_step(page.agent)
    assert f"{MAILBOX_DEPTH} calls already wait" in page.fails("read_page")
    hold.release()
    assert not any(call.result().is_error for call in [first, *queued])
    assert page.js("order") == list(range(MAILBOX_DEPTH))


def test_a_client_with_too_many_calls_is_refused_at_once(open_page, hold):
    pages = [open_page("") for _ in range(MOST_CALLS // MAILBOX_DEPTH)]
    agent, waiting = pages[0].agent, f"await fetch('{hold.url}')"
    calls = [
        agent.start("javascript", tabId=page.id, code="0" if place else waiting)
        for page in pages
        for place in range(MAILBOX_DEPTH)
    ]
    assert f"{MOST_CALLS} calls are under way" in agent.fails("tabs_context")
    running = calls[::MAILBOX_DEPTH]
    for call in set(calls) - set(running):
        call.cancel()
    eventually(lambda: not agent.answer("tabs_context").is_error, "room for a call")
    hold.release()
    assert not any(call.result().is_error for call in running)


def test_a_message_over_the_limit_is_refused_and_the_next_works(open_page):
    page = open_page("")
    assert "the limit is 32 MiB" in page.fails("javascript", code=" " * (33 << 20))
    assert page.call("javascript", code="1") == "1"


def test_too_many_tabs(open_spare):
    page = open_spare("")
    page.call("javascript", code=f"for (let n = 2; n < {MOST_TABS}; n++) open('#' + n)")
    eventually(lambda: page.agent.call("tabs_context").count("\n[tab") == MOST_TABS - 1, "the tabs")
    fits, refused = sorted(
        (call.result() for call in [page.agent.start("tabs_create") for _ in "ab"]), key=lambda a: a.is_error
    )
    assert f"{MOST_TABS} tabs, which is the limit" in refused.text
    page.agent.call("tabs_close", tabId=tab_in(fits.text))
    page.agent.call("tabs_create")
