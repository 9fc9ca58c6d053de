import tickwise

with tickwise.connect() as client, client.create_loop(profile="node24") as loop:

    def on_read() -> None:
        loop.set_timeout(lambda: print("timeout"), 0)
        loop.set_immediate(lambda: print("immediate"))
        loop.next_tick(lambda: print("tick"))

    loop.start_io(on_read, kind="read_file")
    loop.set_timeout(lambda: print("an hour later"), 3_600_000)
    loop.run()

# Prints:
# tick
# immediate
# timeout
# an hour later
