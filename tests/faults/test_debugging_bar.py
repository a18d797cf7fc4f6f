"""The person presses Cancel on the bar that says the browser is being debugged."""

import os
import subprocess

from tests.faults.harness import Pending, is_attached
from tests.support.page import Page
from tests.support.waiting import eventually

STOP = "cancelled the debugging bar"


def press_cancel(page, display):
    """With the real keyboard. The bar is the browser's own, which no DevTools command reaches."""

    def press():
        subprocess.run(
            ["xdotool", "key", "alt+shift+a", "space"], env=os.environ | {"DISPLAY": display}, check=True
        )
        return not is_attached(page.chrome, page.id)

    eventually(press, "the debugger to be cancelled")


def test_it_stops_the_running_call_and_refuses_the_next_of_an_idle_client(headed, site, display, hold):
    page = Page(*headed, site.page("<button id=go>Go</button>" + hold.on("mouseover"), host="bar.test"))
    call = Pending(page.agent, "click", ref=page.ref("Go"))
    hold.wait()
    press_cancel(page, display)
    assert call.error().count(STOP) == 1
    hold.release()
    ref = page.ref("Go")
    press_cancel(page, display)
    assert page.fails("click", ref=ref).count(STOP) == 1
    assert page.clicked() == []
    assert STOP not in page.call("click", ref=page.ref("Go"))
    assert page.clicked() == ["go"]
