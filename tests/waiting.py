import time


def until(condition, seconds=60):
    """The first true value of `condition()`, for things that send no signal when they happen."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value
