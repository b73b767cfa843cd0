"""One request to a model, from its body to the last byte of its answer."""

import logging
import time
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote

import anyio
import httpx2
from anyio.to_thread import run_sync
from starlette.requests import Request
from starlette.types import Send

from sayso.broker.broker import Broker
from sayso.broker.errors import StoreError
from sayso.core.errors import InputError
from sayso.integrations.proxy import caller, upstream
from sayso.integrations.proxy.apis.answer import Answer
from sayso.integrations.proxy.apis.content import Json, dump, parse_object
from sayso.integrations.proxy.apis.dialect import Dialect, refuse_provider_tools
from sayso.integrations.proxy.apis.reply_text import Voice
from sayso.integrations.proxy.errors import Failure, reading, unreadable
from sayso.integrations.proxy.metrics import Metrics
from sayso.integrations.proxy.outbound.labels import Labels
from sayso.integrations.proxy.outbound.reader import Reader
from sayso.integrations.proxy.outbound.stored_answers import StoredAnswers
from sayso.integrations.proxy.parsing import Parser
from sayso.integrations.proxy.prompt import Prompt
from sayso.integrations.proxy.recent import Recent
from sayso.integrations.proxy.turn import Turn
from sayso.integrations.proxy.upstream import Headers, Upstream

log = logging.getLogger("sayso.proxy")
_POLL, _KEEP_ALIVE = 0.2, 10


@dataclass(frozen=True, slots=True)
class Settings:
    broker: Broker
    upstream: Upstream
    wait: float
    previews: bool
    user: str | None
    go_on: int = 0
    """How many times in one request the model may be asked again, after Sayso has answered its calls."""
    reader: str | None = None
    """The model for `read_handles`, if not the request's own."""
    metrics: Metrics = field(default_factory=Metrics)
    labels: Labels = field(default_factory=Labels)
    parser: Parser = field(default_factory=Parser)
    recent: Recent = field(default_factory=Recent)


async def _cannot_join(response: httpx2.Response) -> Failure:
    """A later round that is not of the first one's kind. Once a stream has begun, an error can only be an event."""
    if response.is_success:
        return unreadable("only a part of it is a stream")
    said = (await upstream.read(response))[:500].decode(errors="replace")
    return Failure(response.status_code, f"the upstream answered {response.status_code} in a later round: {said}")


class Exchange:
    def __init__(self, settings: Settings, dialect: Dialect, request: Request, send: Send) -> None:
        self._settings, self._dialect, self._request, self._send = settings, dialect, request, send
        self._turn: Turn | None = None
        self._answer: Answer | None = None
        self._streaming = self._delivered = False
        self._waited = 0.0
        self.status = 499  # until something is sent: the client has left

    async def run(self, raw: bytes) -> None:
        try:
            try:
                await self._forward(await run_sync(self._begin, raw))
            finally:
                with anyio.CancelScope(shield=True):
                    await self._give_up()
        except Failure as failure:
            await self._refuse(failure)
        except StoreError as error:
            log.error("%s", error)
            await self._refuse(Failure(503, "the store cannot be used, so nothing can be checked"))
        except Exception as error:
            log.exception("Sayso could not handle a request")
            await self._refuse(Failure(500, f"the request could not be handled ({type(error).__name__})"))

    def _begin(self, raw: bytes) -> bytes:
        settings, dialect, policy = self._settings, self._dialect, self._settings.broker.policy
        with reading(partial(Failure, 400)):
            body = settings.parser.parse(raw, dialect.history_key, caller.account(self._request.headers))
            sender = caller.identify(policy, self._request.headers, body, settings.user)
            self._asked = body = dialect.resolved(body, StoredAnswers(settings.broker, sender.principal).item)
            prompt, has_choices = (
                Prompt(dialect, sender, body, len(raw), settings.recent),
                body.get("n") not in (None, 1),
            )
            turn = Turn(settings.broker, sender, prompt, go_on=0 if has_choices else settings.go_on)
            refuse_provider_tools(policy, dialect.provider_tools(body))
            self._json_format = dialect.json_format(body)
            written = turn.begin(settings.labels)
            self._turn = turn
            if self._json_format is not None or has_choices:  # nobody knows what the user would see
                turn.chat.ask_in_chat(False)
            return written

    async def _give_up(self) -> None:
        """Before the client hears of a failure, so that its retry finds the conversation."""
        if self._turn and not self._delivered:
            self._delivered = True
            with suppress(StoreError, InputError):
                await run_sync(self._turn.fail, self._answer)

    async def _forward(self, body: bytes) -> None:
        turn = self._turn
        assert turn
        while answer := await self._round(turn, body):
            if turn.reads(answer):
                await self._read_handles(turn, answer)
            if not turn.goes_on(answer):
                await self._deliver(turn, answer)
                return
            with reading(unreadable):
                body = await run_sync(turn.next_round, answer)
                frames = self._frames(answer.go_on())
            if self._streaming:
                await self._write(frames or ":\n\n")

    def _to_upstream(self, body: bytes) -> AbstractAsyncContextManager[httpx2.Response]:
        headers = upstream.passed_on(self._request.headers.raw)
        if self._answer:  # the client's key names its own request, and this is another
            headers = [(name, value) for name, value in headers if name != b"idempotency-key"]
        query = self._request.scope["query_string"]
        return self._settings.upstream.send("POST", self._dialect.path, query, headers, body)

    async def _round(self, turn: Turn, body: bytes) -> Answer | None:
        """Asks the model once, and judges its calls. None if the client has had the upstream's error."""
        async with self._to_upstream(body) as response:
            stored_as = b"sayso-stored-as", quote(turn.chat.id).encode()
            self._head = response.status_code, [*upstream.passed_on(response.headers.raw), stored_as]
            streamed = response.is_success and "text/event-stream" in response.headers.get("content-type", "").lower()
            if self._answer is None:
                voice = Voice(turn.chat, previews=self._settings.previews, json_format=self._json_format)
                self._answer = self._dialect.answer(voice, self._asked, streamed=streamed)
            elif streamed != self._streaming:
                raise await _cannot_join(response)
            answer = self._answer
            if streamed:
                judged = await self._stream(turn, answer, response)
            else:
                raw = await upstream.read(response)
        if not streamed:
            judged = await run_sync(self._whole, turn, answer, raw) if response.is_success else None
            if judged is None:
                await self._give_up()
                await self._respond(*self._head, raw)
        if judged is None:
            return None
        await self._wait(turn, answer, judged)
        return answer

    async def _read_handles(self, turn: Turn, answer: Answer) -> None:
        async def send(body: bytes) -> bytes:
            async with anyio.create_task_group() as group:
                group.start_soon(self._keep_alive)
                try:
                    async with self._to_upstream(body) as response:
                        raw = await upstream.read(response)
                    failure = None if response.is_success else Failure(502, f"it answered {response.status_code}")
                except Failure as error:
                    failure = error
                group.cancel_scope.cancel()
            if failure:
                raise failure
            return raw

        model = {"model": self._settings.reader} if self._settings.reader else {}
        reader = Reader(self._dialect, self._asked | model, send)
        # Its thread waits for a model, so it must not be one of those that the store's work needs.
        await run_sync(reader.serve, turn.chat, answer, turn.addition, limiter=anyio.CapacityLimiter(1))

    async def _keep_alive(self) -> None:
        while self._streaming:
            await self._write(":\n\n")
            await anyio.sleep(_KEEP_ALIVE)

    async def _deliver(self, turn: Turn, answer: Answer) -> None:
        if not turn.is_finished:
            await run_sync(turn.finish, answer)
        await anyio.lowlevel.checkpoint()  # if the client has left, its calls are taken back
        with reading(unreadable):
            events = list(answer.close())
            text = self._frames(events) + self._dialect.last_frame if self._streaming else dump(events[0])
        self._delivered = True
        await (self._write(text, last=True) if self._streaming else self._respond(*self._head, text.encode()))

    def _whole(self, turn: Turn, answer: Answer, raw: bytes) -> list[str] | None:
        """None for an error that came with a status of success."""
        with reading(unreadable):
            event = parse_object(raw)
            if event.get("error") and not any(map(event.get, ("choices", "content", "output"))):
                return None
            answer.feed(event)
            return turn.judge(answer, may_wait=self._settings.wait > 0)

    async def _stream(self, turn: Turn, answer: Answer, response: httpx2.Response) -> list[str] | None:
        """Passes on what can be shown now. None if the stream ended in the upstream's error."""

        def take(data: str) -> tuple[str, bool]:
            with reading(unreadable):
                if (event := parse_object(data)).get("error") or event.get("type") == "error":
                    kept = {key: value for key, value in event.items() if key not in ("choices", "response")}
                    return self._frames([kept]), True
                return self._frames(answer.feed(event)), False

        def end(deliberate: bool) -> list[str]:
            with reading(unreadable):
                answer.end(deliberate=deliberate)
                if not answer.complete:
                    raise unreadable("the stream ended early")
                return turn.judge(answer, may_wait=self._settings.wait > 0)

        await self._start_stream()
        data, spoke = "", time.monotonic()
        async with aclosing(upstream.events(response)) as events:
            async for data in events:
                if data == "[DONE]":
                    break
                frames, failed = await run_sync(take, data)
                if failed:
                    await self._give_up()
                    self.status = 502
                    await self._write(frames, last=True)
                    return None
                if frames or time.monotonic() > spoke + _KEEP_ALIVE:  # a long call must not look like a stall
                    await self._write(frames or ":\n\n")
                    spoke = time.monotonic()
                if answer.complete:
                    break
        return await run_sync(end, data == "[DONE]")

    async def _start_stream(self) -> None:
        if not self._streaming:
            self._streaming, (self.status, headers) = True, self._head
            await self._send({"type": "http.response.start", "status": self.status, "headers": headers})

    async def _wait(self, turn: Turn, answer: Answer, waiting: list[str]) -> None:
        """All the rounds of a request share one `wait`."""
        start, beats = time.monotonic(), 0
        while waiting and (waited := time.monotonic() - start) < self._settings.wait - self._waited:
            await anyio.sleep(_POLL)
            if self._streaming and waited > beats * _KEEP_ALIVE:
                beats += 1
                await self._write(":\n\n")
            if await run_sync(lambda: all(turn.chat.approval_status(id) != "pending" for id in waiting)):
                break
        if waiting:
            self._waited += time.monotonic() - start
            await run_sync(partial(turn.judge, answer, may_wait=False))
        for call in (call for call in answer.calls if not call.own):
            self._settings.metrics.calls.labels(call.verdict["verdict"], call.verdict["rule"] or "").inc()

    def _frames(self, events: Iterable[Json]) -> str:
        return "".join(map(self._dialect.frame, events))

    async def _write(self, text: str, *, last: bool = False) -> None:
        await self._send({"type": "http.response.body", "body": text.encode(), "more_body": not last})

    async def _respond(self, status: int, headers: Headers, body: bytes) -> None:
        self.status, length = status, (b"content-length", str(len(body)).encode())
        await self._send({"type": "http.response.start", "status": status, "headers": [*headers, length]})
        await self._send({"type": "http.response.body", "body": body})

    async def _refuse(self, failure: Failure) -> None:
        status, message = failure.status, self._settings.broker.policy.secrets.mask(str(failure))
        if self._streaming:
            self.status = status
            await self._write(self._frames([self._dialect.stream_error(status, message)]), last=True)
        else:
            headers = [(b"content-type", b"application/json"), *[(b"x-should-retry", b"false")] * failure.lasting]
            await self._respond(status, headers, dump(self._dialect.error(status, message, failure.code)).encode())
