"""The hook, as `sayso init` installs it for Claude Code. The agent's side is scripted, and goes by those settings.

Each event starts the installed command for real. Only the warm process comes from the nursery.
"""

import fcntl
import json
import random
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from stress.kill.agent import LOST, RAN, Stopped
from stress.kill.killer import Process, Request
from stress.kill.nursery import Victim
from stress.kill.ways.way import CHANCES, POLICY, Way
from tests.hook_processes import answers, until, warm_processes

_PIPE = 4096
_VICTIMS = {("client",): 37, ("worker",): 45, ("warm process",): 3, ("client", "worker", "warm process"): 15}


class HookWay(Way):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        home, environment = self.setting.folder, self.setting.environment
        (home / ".claude").mkdir(exist_ok=True)
        (home / ".config/sayso").mkdir(parents=True, exist_ok=True)
        (home / ".config/sayso/claude-code.toml").write_text(POLICY.read_text())
        init = [sys.executable, "-m", "sayso", "init", "--yes", "--only", "claude-code", "--store", self.store]
        subprocess.run(init, env=environment, cwd=home, check=True, stdout=subprocess.DEVNULL)
        self._hooks, self._warm = json.loads((home / ".claude/settings.json").read_text())["hooks"], None

    def _start_warm_process(self):
        """The client starts one too if it finds none, and then that one may win."""
        self.stop()
        self.victim = Victim(self.setting.nursery, ["sayso.integrations.hooks.warm_server", 900])
        self.victim.input.close()

        def listening():
            return [pid for address, pid in warm_processes(self.setting.runtime).items() if answers(address)]

        self._warm = Process(until(listening)[0])

    def stop(self):
        if self._warm:
            self._warm.kill()
            self._warm.close()
            self._warm = None
        super().stop()

    def _workers(self):
        with suppress(FileNotFoundError):
            for pid in Path(f"/proc/{self._warm.pid}/task/{self._warm.pid}/children").read_text().split():
                with suppress(ProcessLookupError):
                    yield Process(int(pid))

    def _kill(self, client):
        [kinds], workers = random.choices(list(_VICTIMS), _VICTIMS.values()), list(self._workers())
        processes = {"client": [client], "worker": workers, "warm process": [self._warm]}
        killed = [kind for kind in kinds if sum(process.kill() for process in processes[kind])]
        for worker in workers:
            worker.close()
        return ", ".join(killed) or None

    def _event(self, step, name, reports=None, **fields):
        """What the hook printed, or `LOST` if Claude Code would block."""
        if not self._warm or self._warm.has_ended():
            self._start_warm_process()
        [hook], folder = self._hooks[name][0]["hooks"], self.setting.folder
        fields |= {
            "hook_event_name": name,
            "session_id": self._session,
            "cwd": str(folder),
            "permission_mode": self._mode,
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            shlex.split(hook["command"]), env=self.setting.environment, cwd=folder, **pipes
        ) as hook_run:
            client = Process(hook_run.pid)
            # This write ends when the client reads, so that no kill is spent on the start of Python.
            fcntl.fcntl(hook_run.stdin, fcntl.F_SETPIPE_SZ, _PIPE)
            hook_run.stdin.write(json.dumps(fields).encode().ljust(_PIPE + 1))
            hook_run.stdin.flush()
            with self.killer.during(request := Request(step, reports), lambda: self._kill(client), CHANCES[step]):
                printed, errors = hook_run.communicate()
            client.close()
        status = hook_run.returncode
        assert status in (0, 2, -signal.SIGKILL), errors
        assert status == 0 or request.killed or self.killer.requests[-2].killed, errors
        if status == 0:
            return json.loads(printed or "{}")
        return LOST if status == 2 or hook.get("onFailure") == "block" else {}

    def begin(self, number):
        """In `default` Claude Code asks the person by itself. In `dontAsk`, approvals wait in the store."""
        self._session, self._mode, self._asked = token_hex(8), ("default", "dontAsk")[number % 2], None

    def user(self, text):
        while self._event("message", "UserPromptSubmit", prompt=text) == LOST:
            pass

    def approve(self, approval, person):
        if self._mode == "default":
            self._asked = approval
        else:
            person(approval)

    def call(self, tool, arguments):
        id, has_yes, self._asked = self._asked or f"toolu_{token_hex(8)}", bool(self._asked), None
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": id}
        if has_yes:
            self.approved_in_client.add(id)
        elif (output := self._event("call", "PreToolUse", **call)) == LOST:
            return LOST
        elif output:
            return self._stopped(output["hookSpecificOutput"], id)
        # The model gets the result whatever becomes of this event.
        self._event("result", "PostToolUse", id, **call, tool_response=self.world.run(tool, arguments))
        return RAN

    def _stopped(self, output, id):
        reason = output["permissionDecisionReason"]
        if output["permissionDecision"] == "ask":
            return Stopped(re.match(r"Sayso \(([\w-]+)", reason)[1], id)
        approval = re.search(r"approve ([0-9a-f]{12})", reason)
        return Stopped(approval and self.setting.rule_of(self.store, approval[1]), approval and approval[1])

    def end_turn(self):
        """If `Stop` is blocked, the model goes on, and Claude Code sends it again."""
        again = False
        while (
            output := self._event("message", "Stop", last_assistant_message="Was that all?", stop_hook_active=again)
        ) == LOST:
            again = True
        return "systemMessage" not in output
