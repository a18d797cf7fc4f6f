from pathlib import Path

import pytest

from tests.faults.harness import Hold
from tests.support.agent import Agent
from tests.support.chrome import Chrome
from tests.support.page import Page


@pytest.fixture
def hold(site):
    hold = Hold(site)
    yield hold
    hold.release()


@pytest.fixture(scope="session")
def shared_hasty(shared_chrome):
    with Agent(shared_chrome.home, "--timeout", "2") as agent:
        yield agent


@pytest.fixture
def hasty(chrome, shared_hasty):
    """An agent whose calls time out after 2 s."""
    return shared_hasty


@pytest.fixture(scope="session")
def shared_spare(tmp_path_factory):
    extensions = [Path(__file__).with_name("password_manager")]
    folder = tmp_path_factory.mktemp("spare")
    with (
        Chrome(
            folder, extensions=extensions, flags=["--ignore-certificate-errors", "--disable-popup-blocking"]
        ) as chrome,
        Agent(chrome.home) as agent,
    ):
        yield chrome, agent


@pytest.fixture
def spare(shared_spare):
    """A Chrome whose host a test may kill, with a password manager, and an agent on it."""
    chrome, agent = shared_spare
    chrome.close_tabs_but(chrome.tab_ids()[:1])
    agent.call("tabs_context")
    yield chrome, agent
    assert "Traceback" not in (chrome.home.logs / "host.log").read_text()


@pytest.fixture
def open_spare(spare, site):
    return lambda html, **options: Page(*spare, site.page(html, **options))
