import tickwise


async def retry(loop: tickwise.Loop, attempts: list[float]) -> str:
    delay_ms = 100
    while True:
        attempts.append(loop.now())
        latency_ms = 5000 if len(attempts) < 4 else 20
        try:
            await loop.timeout(loop.io(kind="socket", latency_ms=latency_ms), 1000)
            return "answer"
        except TimeoutError:
            await loop.sleep(delay_ms)
            delay_ms *= 2


def test_a_retry_backs_off(tickwise_loop: tickwise.Loop) -> None:
    attempts: list[float] = []
    task = tickwise_loop.spawn(retry(tickwise_loop, attempts))
    tickwise_loop.run()
    assert task.result() == "answer"
    assert attempts == [0, 1100, 2300, 3700]
