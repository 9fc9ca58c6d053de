import pytest

import tickwise

RACE = "setTimeout(() => console.log('timeout')); setImmediate(() => console.log('immediate'));"


def test_the_order_is_guaranteed_after_io(tickwise_client: tickwise.Client) -> None:
    script = f"require('fs').stat('.', () => {{ {RACE} }});"
    assert tickwise_client.assert_single_order(script) == ["immediate", "timeout"]


def test_the_main_script_races(tickwise_client: tickwise.Client) -> None:
    with pytest.raises(AssertionError, match="2 orders are possible"):
        tickwise_client.assert_single_order(RACE)


def test_a_refresh_postpones_a_timer(tickwise_loop: tickwise.Loop) -> None:
    timer = tickwise_loop.set_timeout(lambda: tickwise_loop.log("fired"), 100)
    tickwise_loop.set_timeout(timer.refresh, 60)
    assert tickwise_loop.advance(150).lines == []
    assert tickwise_loop.advance(20).lines == ["fired"]
