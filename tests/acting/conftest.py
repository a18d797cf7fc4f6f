import threading
import time

import pytest


class Stall:
    """`script` is a listener that holds the page still, while `cancels` cancels the call that woke it."""

    def __init__(self, site):
        self._reached, self._released = threading.Event(), threading.Event()
        url = site.route("/stall", self._hold)
        self.script = f"() => {{ const x = new XMLHttpRequest(); x.open('GET', '{url}', false); x.send(); }}"

    def _hold(self, _):
        self._reached.set()
        self._released.wait(30)
        return ""

    def cancels(self, page, tool, **args):
        call = page.agent.start(tool, tabId=page.id, **args)
        assert self._reached.wait(20)
        call.cancel()
        time.sleep(0.05)  # Outlasts the guard's lease.
        page.agent.call("tabs_context")  # It follows the cancel to the host.
        self._released.set()


@pytest.fixture
def stall(site):
    return Stall(site)
