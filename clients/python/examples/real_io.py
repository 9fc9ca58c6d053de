import asyncio
from pathlib import Path

import tickwise.aio


async def main() -> None:
    async with tickwise.aio.connect() as client:
        loop = await client.create_loop(clock="wall")
        reading = asyncio.create_task(asyncio.to_thread(Path(__file__).read_text))
        loop.when_done(reading, lambda done: print(done.result().splitlines()[0]))
        await loop.run()


asyncio.run(main())

# Prints:
# import asyncio
