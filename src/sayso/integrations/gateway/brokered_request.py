"""One request's way through the broker, with the client's person as its approver."""

import asyncio
from collections.abc import Awaitable, Callable
from secrets import token_hex
from typing import Any

import mcp_types as types
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from pydantic import ValidationError

from sayso._language import of_terminal
from sayso.broker.approvals.card import Approval
from sayso.broker.errors import Pending, Refused, ToolExecutionError
from sayso.broker.host import Failure, Host
from sayso.core.errors import SaysoError
from sayso.core.history import handles
from sayso.core.history.handles import Handle
from sayso.core.policy import UNLISTED
from sayso.core.wording import Message
from sayso.integrations import mcp_results
from sayso.integrations.gateway import wire
from sayso.integrations.gateway.clients.caller import Caller
from sayso.integrations.gateway.confirmations import Confirmations
from sayso.integrations.gateway.labels import Labels
from sayso.integrations.gateway.servers import malformed_json
from sayso.integrations.gateway.servers.upstream import Down
from sayso.integrations.gateway.setting import Setting
from sayso.integrations.gateway.wire import Json

_ROUNDS = 3  # a call asks again if another rule fired while the person decided
# Not INVALID_REQUEST: the SDK also gives that when a server took the call and answered 202, a redirect or a page.
_REJECTED = (
    types.METHOD_NOT_FOUND,
    types.INVALID_PARAMS,
    types.URL_ELICITATION_REQUIRED,
    types.HEADER_MISMATCH,
    types.MISSING_REQUIRED_CLIENT_CAPABILITY,
    types.UNSUPPORTED_PROTOCOL_VERSION,
)


class Instead(Exception):
    """Sayso's own words, in place of a server's result."""

    def __init__(self, text: str, *, failed: bool = True) -> None:
        super().__init__(text)
        self.failed = failed


def _failure(error: MCPError) -> Failure:
    if isinstance(error, Down):
        return "unsent"
    if error.code in _REJECTED:
        return "rejected"
    # An answer that cannot be parsed says no more of what happened than none at all.
    is_unreadable = error.code == types.PARSE_ERROR and error.message == malformed_json.WITHHELD
    return "lost" if is_unreadable or isinstance(error, ConnectionClosedError) else "reported"


def _for_client(error: MCPError) -> Exception:
    if isinstance(error, Down):
        return Instead(error.message)
    if isinstance(error, ConnectionClosedError):
        return Instead("The connection to the server was lost during this call, which may have taken effect.")
    return error


def _form(approval: Approval) -> Json:
    language = of_terminal()  # the gateway sees no message of the user's
    answer = {"type": "string", "title": Message("terminal.form-allow").text(language), "enum": approval.answers}
    explained = {"description": Message("terminal.form-answers").text(language)} if approval.grants else {}
    fields = {"answer": answer | {"default": "once"} | explained}
    message = f"{Message('terminal.form-title').text(language)}\n\n{approval.text(language)}"
    return {"mode": "form", "message": message, "requestedSchema": {"type": "object", "properties": fields}}


class Brokered:
    def __init__(self, setting: Setting, chat: Host, labels: Labels) -> None:
        self._setting, self._chat, self._labels = setting, chat, labels
        self.confirmations = Confirmations(chat)

    async def _answered(self, id: str, caller: Caller) -> bool:
        """Shows the card in the client. A form that is dismissed, or fails, leaves the approval in the store."""
        if not caller.shows_forms:
            return False
        approval = await asyncio.to_thread(self._chat.approval, id)
        try:
            reply = await caller.ask("elicitation/create", _form(approval))
        except (MCPError, ValidationError):
            return False
        by_action = {"accept": wire.part(reply, "content").get("answer", "once"), "decline": "no"}
        if (answer := by_action.get(str(reply.get("action")))) not in approval.answers:
            return False
        in_time = await asyncio.to_thread(self._chat.answer, id, answer, by="the MCP client")
        if answer == "no" and not in_time:  # whatever was said elsewhere
            raise Instead("A person refused this call. Do not try it again; go on without it.")
        return True

    async def _approved(self, key: str, arguments: Json, send: Callable[..., Any], caller: Caller) -> Any:
        call_id, rounds = token_hex(6), 0
        while True:
            try:
                return await self._chat.arun(key, arguments, send, call_id=call_id)
            except Pending as pending:
                if (rounds := rounds + 1) > _ROUNDS or not await self._answered(pending.approval_id, caller):
                    show, approve = (f"approvals {verb} {pending.approval_id}" for verb in ("show", "approve"))
                    raise Instead(
                        f"{pending} Rule: {pending.decision.rule}. Tell the user: they can read it with `sayso {show}`,"
                        f" and allow it with {self._setting.command(approve)}. Then make the same call again."
                    ) from None

    async def run(self, key: str, arguments: Json, send: Callable[[Json], Awaitable[Json]], caller: Caller) -> Json:
        """The server's result, labelled. Raises the server's `MCPError`, or `Instead`."""
        tool = self._setting.policy.tools.get(key, UNLISTED)
        caller.computed = tool.effect.result_is_the_models
        caller.quarantined = tool.quarantine or handles.PREFIX in str(arguments)
        outcome: Json | MCPError = {}
        failure = None

        async def deliver(**checked: Any) -> Any:
            nonlocal outcome, failure
            try:
                outcome = await send(checked)
            except MCPError as error:
                outcome = error
                kind = self._chat.classify(key, _failure(error))
                failure = ToolExecutionError(mcp_results.text([error.message, error.data]), kind)
            else:
                if not outcome.get("isError"):
                    return mcp_results.reading(tool, outcome)
                failure = ToolExecutionError(mcp_results.text(outcome), self._chat.classify(key, "reported"))
            raise failure

        try:
            if isinstance(returned := await self._approved(key, arguments, deliver, caller), Handle):
                raise Instead(self._labels.handle(returned, key), failed=False)
        except SaysoError as error:
            if isinstance(error, Refused):
                wire.warn(self._setting.policy.secrets.mask(f"refused {key}: {error.decision.reason}"))
            if error is not failure:  # the broker withheld what came back, or nothing ran
                raise Instead(str(error)) from None
        finally:
            self.confirmations.answering(tool.effect)
        if isinstance(outcome, MCPError):
            raise _for_client(outcome)
        is_own = caller.computed and not tool.sql  # anyone may have written a table's rows
        return self._labels.result(outcome, key, "model" if is_own else "outside")
