import pytest

from tests.agent.model_server import ModelServer


@pytest.fixture(scope="session")
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def model(model_server):
    model_server.play()
    return model_server
