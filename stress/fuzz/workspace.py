"""How the shell's targets ask about a command line. The line is only judged: nothing here runs it."""

from dataclasses import replace

from sayso import Guard
from sayso.core import judge
from sayso.core.calls import read_call
from sayso.core.shell.workspace import Workspace

GUARD = Guard('version = 1\n[tools.run]\neffect = "execute"\nshell = "command"')
PROJECT = "/home/ana/shop"
_PROGRAMS = """. aws awk bash builtin busybox cargo command curl docker env eval exec find flock gh git go make
nc nice node nohup npm npx perl pnpm python rm rsync scp sed setsid sh shred sort source ssh stdbuf sudo tar
time timeout trap uv watch wget xargs yarn"""
WITH_RULES = Workspace(
    project=[PROJECT],
    scratch=["/tmp"],
    rules=["**", *(f"{program} **" for program in _PROGRAMS.split())],
    remotes={"origin": "git@github.com:acme/shop.git"},
    resolve=lambda path: path,
    expand=lambda pattern: [],
)
"""A client that allows each of these programs with any arguments."""
IN_SANDBOX = replace(WITH_RULES, sandboxed=True)
_CHAT = GUARD.conversation()
_CHAT.user("Fix the failing test.")


def decided(line, workspace):
    """An error inside a check is not caught here, so the fuzzer sees where it happened."""
    call = replace(read_call(GUARD.policy, "run", {"command": line}), workspace=workspace)
    return _CHAT.look(lambda history: judge.decide(judge.prepare(GUARD.policy, history, frozenset(), call)))
