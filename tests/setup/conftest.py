import sys

import pytest

from tests.setup.person import Person

# scripts/test-under-wine.sh names these itself.
collect_ignore = ["wine", *([] if sys.platform == "win32" else ["windows"])]


@pytest.fixture
def person(tmp_path):
    return Person(tmp_path)
