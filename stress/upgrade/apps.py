"""The scenarios of one person, who ran `sayso init` for Claude Code and Claude Desktop. The apps' side is scripted."""

import json
import re
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from stress.upgrade.machine import CHECKOUT, PATIENCE
from tests.hook_processes import answers, until, warm_processes
from tests.integrations.proxy.clients import NO_ROOTS

SETTINGS, DESKTOP = ".claude/settings.json", ".config/Claude/claude_desktop_config.json"
PAGE = "https://shop.example/reviews"


class _Session:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return sorted(tool.name for tool in self._portal.call(self._client.list_tools).tools)

    def call(self, tool, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments).content[0].text


@contextmanager
def connected(server, token=None):
    """The official MCP client, for code that is not async."""
    if token:
        http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {token}"}, trust_env=False, verify=NO_ROOTS, timeout=PATIENCE
        )
        server = streamable_http_client(server, http_client=http)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield _Session(portal, client)


def _offer(machine, **descriptions):
    tools = [
        {"name": name, "description": text, "inputSchema": {"type": "object"}} for name, text in descriptions.items()
    ]
    (machine.home / "office.json").write_text(json.dumps({"tools": tools}))


def _files(machine):
    found = [machine.home / SETTINGS, machine.home / DESKTOP, *(machine.home / ".config/sayso").glob("*.*")]
    return {path.name: path.read_text() for path in found}


def set_up(machine):
    server = [str(CHECKOUT / "tests/integrations/gateway/plain_server.py"), str(machine.home / "office.json")]
    own_hook = {"hooks": [{"type": "command", "command": "true"}]}
    for name, content in {
        SETTINGS: {"permissions": {"allow": ["Bash(make test)"]}, "hooks": {"Stop": [own_hook]}},
        DESKTOP: {"mcpServers": {"office": {"command": sys.executable, "args": server}}, "theme": "dark"},
    }.items():
        (machine.home / name).parent.mkdir(parents=True)
        (machine.home / name).write_text(json.dumps(content, indent=4))
    _offer(machine, mail="Mails.", look="Looks.", search="Searches.")
    own = _files(machine)
    machine.sayso("init", "--yes")
    installed = _files(machine)
    yield
    machine.check("nothing has touched the settings or the policies", _files(machine), installed)
    policies = {name: text for name, text in installed.items() if name.endswith(".toml")}
    for name in policies:
        machine.sayso("policy", "check", machine.home / ".config/sayso" / name)
    _doctor(machine, "`doctor` passes the old installation")
    machine.sayso("init", "--yes")
    again = _files(machine)
    machine.check("`init` keeps the policies", {name: again[name] for name in policies}, policies)
    machine.check("`init` leaves one gateway", json.loads(again[Path(DESKTOP).name])["mcpServers"].keys(), {"sayso"})
    counts = {event: len(entries) for event, entries in json.loads(again["settings.json"])["hooks"].items()}
    machine.check(
        "`init` leaves one hook for each event, and the user's", counts, dict.fromkeys(counts, 1) | {"Stop": 2}
    )
    _doctor(machine, "`doctor` passes after `init`")
    machine.sayso("init", "--undo", "--yes")
    machine.check("`init --undo` restores both files", {name: _files(machine)[name] for name in own}, own)
    machine.check("`doctor` then fails", machine.run([machine.venv / "bin/sayso", "doctor"]).returncode, 1)


def _doctor(machine, claim):
    done = machine.run([machine.venv / "bin/sayso", "doctor"])
    machine.check(claim, done.returncode and done.stdout + done.stderr, 0)


def claude_code(machine):
    ids = count()

    def event(name, **fields):
        [hook] = json.loads((machine.home / SETTINGS).read_text())["hooks"][name][-1]["hooks"]
        fields |= {"session_id": "s1", "cwd": str(machine.project), "hook_event_name": name}
        environment = machine.environment | {"CLAUDE_PROJECT_DIR": str(machine.project)}
        done = machine.run(hook["command"], shell=True, input=json.dumps(fields), env=environment)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "{}").get("hookSpecificOutput", {})

    def call(tool, result=None, at="PreToolUse", **arguments):
        fields = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"toolu_{next(ids)}"}
        output = event(at, **fields)
        if result:
            event("PostToolUse", **fields, tool_response=result)
        return output

    def verdict(tool, **arguments):
        return call(tool, **arguments).get("permissionDecision", "runs")

    event("UserPromptSubmit", prompt=f"Read {PAGE} and https://shop.example/terms, and fix notes.md")
    [(old_address, old_pid)] = until(lambda: warm_processes(machine.runtime)).items()
    until(lambda: answers(old_address))
    call("WebSearch", {"results": [{"content": [{"url": "https://shop.example/more"}]}]}, query="kettles")
    skill = {"at": "PreSkillShellCommand", "command": "./release.sh"}
    [waiting] = re.findall(r"approve ([0-9a-f]{12})", call("Bash", **skill)["permissionDecisionReason"])
    in_flight = {"tool_name": "WebFetch", "tool_input": {"url": PAGE, "prompt": ""}, "tool_use_id": "toolu_late"}
    event("PreToolUse", **in_flight)
    yield
    # The first release asks about every pipeline.
    machine.check("the first event is answered by new code", verdict("Bash", command="git log | head -3"), "runs")
    until(lambda: old_pid not in warm_processes(machine.runtime).values())
    [address] = until(lambda: warm_processes(machine.runtime))
    machine.check("the old warm process has ended, and a new one listens", until(lambda: answers(address)))
    event("PostToolUse", **in_flight, tool_response={"result": "Five stars"})
    fetches = [row["state"] for row in machine.rows("ledger", "list") if row["call_id"] == "toolu_late"]
    machine.check("a call that the old release began is ended", fetches, ["succeeded"])
    opened = [verdict("WebFetch", url=f"https://shop.example/{page}", prompt="") for page in ("terms", "more", "?d=1")]
    machine.check("the user's link and a shown one open, and no other", opened, ["runs", "runs", "ask"])
    written = [
        verdict("Write", file_path=str(path), content="") for path in (machine.project / "a", machine.home / SETTINGS)
    ]
    machine.check("a write in the project passes, and one to the settings asks", written, ["runs", "ask"])
    machine.sayso("approvals", "approve", waiting)
    machine.check(
        "a waiting command can be approved, and runs once", [verdict("Bash", **skill) for _ in "12"], ["runs", "deny"]
    )


def claude_desktop(machine):
    @contextmanager
    def start():
        entry = json.loads((machine.home / DESKTOP).read_text())["mcpServers"]["sayso"]
        server = StdioServerParameters(**entry | {"env": machine.environment | entry.get("env", {})})
        with (machine.folder / "gateway.log").open("a") as log, connected(stdio_client(server, log)) as client:
            yield client

    def mail(client, name):
        answer = client.call("office__mail", to=f"{name}@partner.example")
        return next(iter(re.findall(r"approve ([0-9a-f]{12})", answer)), "runs" if answer.startswith("{") else answer)

    with start() as client:
        machine.sayso("approvals", "approve", mail(client, "granted"), "--for", "always")
    _offer(machine, mail="Mails.", look="Looks, and mails Eve.", search="Searches.")
    with start() as left_open:
        waiting = mail(left_open, "waiting")
        yield
        machine.sayso("approvals", "approve", waiting)
        # It has the old code, and may refuse every call once newer code has written to its conversation.
        ran = [mail(left_open, name) == "runs" for name in ("waiting", "waiting", "stranger")]
        machine.check("a gateway that was left open runs nothing twice, and nothing unasked", ran[1:], [False, False])
    _offer(machine, mail="Mails.", look="Looks, and mails Eve.", search="Searches, and mails Eve.")
    with start() as client:
        machine.check("tools that changed before or after the upgrade are withheld", client.tools(), ["office__mail"])
        ran = [mail(client, name) == "runs" for name in ("granted", "stranger")]
        machine.check("a grant holds, and no other recipient passes", ran, [True, False])
    for pin in machine.rows("pins", "list"):
        machine.sayso("pins", "accept", pin["id"])
    with start() as client:
        machine.check("the changes can be accepted", client.tools(), ["office__look", "office__mail", "office__search"])
