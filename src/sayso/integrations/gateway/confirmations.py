"""Tells the broker that answers have left for the client.

A gateway can die after a send's success is committed and before the client has heard of it, and the client then sends
again. The SDK does not say when it has written an answer, so one counts as gone once this process has outlived it.
"""

import asyncio
import math
import time
from contextlib import suppress

from sayso.broker.errors import StoreError
from sayso.broker.host import Host
from sayso.core.effects import Effect

# Several short waits, since after one long one in a process that was suspended, the answer would have had no turn.
_WAITS, _WAIT = 25, 0.01


class Confirmations:
    def __init__(self, chat: Host) -> None:
        self._chat = chat
        self._latest = self._confirmed = 0.0
        self._task: asyncio.Task[None] | None = None

    def answering(self, effect: Effect) -> None:
        """A call's outcome is on record, and its answer is about to leave."""
        if not effect.is_unsafe_to_repeat:
            return
        self._latest = time.monotonic()
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._keep_up())

    async def _keep_up(self) -> None:
        with suppress(StoreError):  # the next confirmation covers these too
            while (until := self._latest) > self._confirmed:
                for _ in range(_WAITS):
                    await asyncio.sleep(_WAIT)
                await asyncio.to_thread(self._chat.confirm, until)
                self._confirmed = until

    async def close(self) -> None:
        if self._task and self._latest > self._confirmed:
            self._task.cancel()
            with suppress(StoreError):
                await asyncio.to_thread(self._chat.confirm, math.inf)
