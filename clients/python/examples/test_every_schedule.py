import pytest

import tickwise


@pytest.mark.tickwise_explore
async def test_gather_keeps_its_order(tickwise_loop: tickwise.Loop) -> None:
    slow, fast = tickwise_loop.sleep(2, "slow"), tickwise_loop.sleep(1, "fast")
    assert await tickwise_loop.gather(slow, fast) == ["slow", "fast"]
