import pytest

from tests.support.agent import Agent
from tests.support.site import Site


@pytest.fixture(scope="session")
def shared_bench(shared_chrome):
    with Agent(shared_chrome.home, "--tools", "workbench", "--workbench", "docs") as agent:
        yield agent


@pytest.fixture
def bench(chrome, shared_bench):
    """An agent with the workbench tools, in the workbench `docs`."""
    chrome.write_settings(workbenches={"docs": {}})
    shared_bench.call("browser_list_tabs")  # Takes the news of the last test's tabs.
    return shared_bench


@pytest.fixture
def bank():
    """The server of `bank.test`, which the tests deny."""
    with Site() as bank:
        bank.home = bank.route("/", "<title>Bank</title>Balance 1234 <button>Pay</button>", host="bank.test")
        yield bank
