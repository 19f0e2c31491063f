from concurrent.futures import ThreadPoolExecutor

from tests import crowd
from tests.browser.driver import serving


def test_twenty_visitors_at_once_see_only_their_own_choices_and_uploads():
    with serving() as address, ThreadPoolExecutor(20) as pool:
        walks = [pool.submit(crowd.wander, address, number) for number in range(20)]
        assert [walk.result() for walk in walks] == [None] * 20
