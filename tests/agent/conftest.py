import uuid

import pytest

from tests.agent.model_server import ModelServer


@pytest.fixture(scope="session")
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def model(model_server):
    model_server.play()
    yield model_server
    for held in model_server.held:  # A failed test must not leave the shared client with a running task.
        held.released.set()


@pytest.fixture
def set_models(chrome, model):
    """Points the host at the scripted server. Each test's models are new to it, so it has learned nothing."""

    def write(api="openai", *, tasks=None, safety=None, **more):
        name = uuid.uuid4().hex[:6]
        models = {
            slot: model.settings(api, model=f"{slot}-{name}", **more)
            for slot in ("normal", "decision", "text")
        }
        chrome.write_settings(models=models, tasks=tasks or {}, safety=safety or {})

    write()
    return write
