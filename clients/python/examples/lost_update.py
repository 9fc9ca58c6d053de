import tickwise


async def two_deposits(loop: tickwise.Loop) -> None:
    balance = 0

    async def deposit(after_ms: float) -> None:
        nonlocal balance
        await loop.sleep(after_ms)
        seen = balance
        await loop.io(latency_ms=2)
        balance = seen + 10

    await loop.gather(deposit(1), deposit(10))
    assert balance == 20, f"the balance is {balance}"


with tickwise.connect() as client:
    client.run_loop(two_deposits)  # It passes on a quiet machine.
    failure = client.explore_loop(two_deposits).failures[0]
    print(failure.error)
    try:
        client.run_loop(two_deposits, witness=failure.witness)
    except AssertionError as error:
        print("replayed:", error)

# Prints:
# AssertionError: the balance is 10
# replayed: the balance is 10
