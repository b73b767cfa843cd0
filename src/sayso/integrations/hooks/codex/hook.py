"""Translates Codex's events. It runs a call whose hook says `ask`, so Sayso refuses, and asks when the turn ends."""

import os
import re
from pathlib import Path
from typing import Any

from sayso.broker.host import Host, Workspace
from sayso.core.request.pasted import Pasted
from sayso.integrations.hooks import answers, doors, paths
from sayso.integrations.hooks.codex import settings
from sayso.integrations.hooks.event import Event
from sayso.integrations.hooks.runner import Agent, Chat, Door, Verdict
from sayso.integrations.hooks.settings_files import at, items
from sayso.integrations.hooks.tool_calls import ToolCall, patch_call, shell_call, without
from sayso.integrations.hooks.workspace import workspace

_PATCH_IN_A_COMMAND = re.compile(r"""apply_patch <<(['"])(\w+)\1\n((?>(?!\2\n).*\n)++)\2\n?""")
_EARLIER_RESULT = re.compile(r"turn[0-9]+[a-z]+[0-9]+")
_EDITOR_CONTEXT, _REQUEST = ("# Context from my IDE setup", "# Files mentioned by the user"), "## My request for Codex:"


def _web_call(arguments: dict[str, Any]) -> ToolCall:
    """One tool both searches and opens. A `ref_id` is a URL, or the number of an earlier result."""
    references = (at(step, "ref_id") for steps in arguments.values() for step in items(steps, dict))
    urls = [each for each in references if each is not None and not _EARLIER_RESULT.fullmatch(str(each))]
    return ToolCall("web_open", {"url": urls, "request": arguments}) if urls else ToolCall("web_search", arguments)


def _call(event: Event) -> ToolCall:
    if (tool := event.text("tool_name")) == "webrun":
        return _web_call(event.table("tool_input"))
    if tool not in ("Bash", "apply_patch"):
        return doors.as_written(event)
    arguments = event.table("tool_input")
    command, rest = arguments.get("command"), without(arguments, "command")
    if tool == "apply_patch":
        return patch_call(command, rest | ({"remote": True} if event.fields.get("tool_target_is_remote") else {}))
    if isinstance(command, str) and (patch := _PATCH_IN_A_COMMAND.fullmatch(command + "\n" * (command[-1:] != "\n"))):
        return patch_call(patch[3], rest)
    return shell_call(tool, arguments, event.optional("cwd"))


def _workspace(chat: Host, event: Event, folder: str) -> Workspace:
    rules = settings.allow_rules([Path(project) for project in chat.policy.folders])
    # What a rule allows, Codex runs outside its sandbox.
    return workspace(chat, folder, rules=rules, sandboxed=settings.is_sandboxed(event), unsandboxed=rules)


def _parts(event: Event) -> list[str | Pasted]:
    if not (prompt := event.text("prompt")).lstrip().startswith(_EDITOR_CONTEXT):
        return [prompt]
    attached, heading, typed = prompt.rpartition(_REQUEST)  # the last, since a selection can hold one
    return [Pasted(attached), typed] if heading else [Pasted(prompt)]


def _translated(event: Event) -> Event:
    """A call's `cwd` is the model's choice, so it is not the project."""
    event = event.having(project_folders=[os.getcwd()])
    is_unseen = event.fields.get("hook_event_name") == "Stop" and not settings.shows_messages(event)
    return event.having(hook_event_name="UnseenStop") if is_unseen else event


def _protected(store: str | None, projects: list[str]) -> list[str]:
    homes = settings.configuration_folder(), *(Path(project, ".codex") for project in projects)
    names = "hooks.json", "*.toml", "rules/**", "sessions/**"
    return paths.protected(store, projects, (home / name for home in homes for name in names))


def _printed(name: str, verdict: Verdict) -> str:
    return answers.specific(name, permissionDecision="deny", permissionDecisionReason=verdict[1])


_DIALECT = doors.Dialect(_call, _workspace, _parts)
_DOORS: dict[str, Door] = {
    "SessionStart": doors.session_start,
    "UserPromptSubmit": _DIALECT.prompt,
    "PreToolUse": _DIALECT.before,
    "PostToolUse": doors.result("tool_response"),
    "Stop": doors.turn_end("last_assistant_message"),
    "UnseenStop": doors.turn_end("last_assistant_message"),
    "SubagentStop": doors.model_text("last_assistant_message"),
}
_UNREAD = ("Interrupt", "PermissionRequest", "PostCompact", "PreCompact", "SessionEnd", "SubagentStart")
_CHAT = Chat(("Stop",), answers.to_user, ("UserPromptSubmit",), answers.to_model)
AGENT = Agent("codex", _DOORS, _UNREAD, paths.folders, _protected, _printed, chat=_CHAT, translated=_translated)
answer = AGENT.answer
