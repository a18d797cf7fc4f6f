import time


def eventually(probe, what="the condition", seconds=20):
    """Returns the first true value of `probe()`. The time limit only ends a failing test."""
    give_up = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}; last saw {value!r}"
        time.sleep(0.02)
    return value
