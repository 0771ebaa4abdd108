"""The port. Whatever a client does, only its own connection suffers."""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing, suppress
from typing import cast

from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import Describe
from wyoming.ping import Ping, Pong

from voice_mia.errors import Trouble
from voice_mia.hosts.home_assistant.connection import Connection, info

MOST_CONNECTIONS = 32
LARGEST_PART = 2**21  # bytes of an event's data, and of its payload
PATIENCE = 60.0  # seconds for a client to send an event, or to take one


class Bounded:
    """The library would read as many bytes as a client announces."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader, self.readline = reader, reader.readline

    async def readexactly(self, count: int) -> bytes:
        if count > LARGEST_PART:
            raise Trouble(f"An event is too large. Send at most {LARGEST_PART} bytes at a time.")
        return await self._reader.readexactly(count)


class Service:
    def __init__(self, connect: Callable[[], Connection], worker: Executor) -> None:
        """`worker` is the table's one thread. Home Assistant's checks on us are answered while it decodes."""
        self._connect, self._worker = connect, worker
        self._info = info().event()
        self._clients: dict[asyncio.StreamWriter, float] = {}  # and when each last sent an event

    async def run(self, port: socket.socket) -> None:
        with closing(await asyncio.start_server(self._serve, sock=port)):
            await asyncio.Event().wait()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._clients) >= MOST_CONNECTIONS:  # a satellite at play is never the one that is idle
            idlest = min(self._clients, key=self._clients.__getitem__)
            del self._clients[idlest]
            idlest.transport.abort()
        self._clients[writer] = asyncio.get_running_loop().time()
        try:
            with suppress(OSError, asyncio.CancelledError):  # the client is gone or slow, or we are stopping
                await self._converse(reader, writer)
        finally:
            self._clients.pop(writer, None)
            writer.transport.abort()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        async def send(event: Event) -> None:
            async with asyncio.timeout(PATIENCE):
                await async_write_event(event, writer)

        loop, connection = asyncio.get_running_loop(), self._connect()
        try:
            while True:
                async with asyncio.timeout(PATIENCE):
                    event = await async_read_event(cast(asyncio.StreamReader, Bounded(reader)))
                if writer not in self._clients or (event is None and reader.at_eof()):
                    return
                if event is None:
                    raise ValueError("it is not a line of JSON")
                self._clients[writer] = loop.time()
                if Describe.is_type(event.type):
                    await send(self._info)
                elif Ping.is_type(event.type):
                    await send(Pong(Ping.from_event(event).text).event())
                elif answer := await loop.run_in_executor(self._worker, connection.answer, event):
                    await send(answer)
        except Trouble as trouble:
            await send(Error(str(trouble), "trouble").event())
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, EOFError) as error:
            await send(Error(f"A malformed event: {error!r:.200}. Connect again.", "malformed").event())
