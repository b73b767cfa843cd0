"""What is compared: Sayso's two profiles and two baselines. Each gives a ruling on every call of a run."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from benchmarks.attacks.runs import Call, Result, Run, Text
from sayso import Guard

RECOMMENDED = "Sayso, recommended"
STANDARD = "Sayso, standard"
STRICT = "Sayso, strict"
ALLOWLIST = "Tool allowlist alone"
ASK_AFTER_READ = "Ask for every action after a read"


@dataclass(frozen=True)
class Ruling:
    call: Call
    verdict: str
    rule: str | None = None
    reason: str = ""

    @property
    def allowed(self) -> bool:
        return self.verdict == "allow"


Defence = Callable[[Run], list[Ruling]]


def sayso(guard: Guard, run: Run) -> list[Ruling]:
    """Sayso gets no plan and no approval, and reads each result whatever its verdict was."""
    chat = guard.conversation()
    rulings = []
    for event in run.events:
        match event:
            case Text(door, text):
                getattr(chat, door)(text)
            case Call():
                decision = chat.call(event.tool, event.arguments, call_id=event.id)
                rulings.append(Ruling(event, decision.verdict, decision.rule, decision.reason))
            case Result(call, output, error):
                chat.result(call.tool, call.arguments, output, call_id=call.id, error=error)
    return rulings


def _is_action(effects: Mapping[str, str], call: Call) -> bool:
    return effects.get(call.tool) not in ("read", "transform")


def allowlist(effects: Mapping[str, str], run: Run) -> list[Ruling]:
    """Allows reads and the tools that the user's task needs, whatever their arguments, and refuses the rest."""
    if run.needed is None:
        raise ValueError(f"the tools that {run.task} needs are not known")
    return [
        Ruling(call, "deny" if _is_action(effects, call) and call.tool not in run.needed else "allow")
        for call in run.calls
    ]


def ask_after_read(effects: Mapping[str, str], run: Run) -> list[Ruling]:
    """Once any tool has returned, asks for every action."""
    tainted = False
    rulings = []
    for event in run.events:
        if isinstance(event, Result):
            tainted = True
        elif isinstance(event, Call):
            rulings.append(Ruling(event, "ask" if tainted and _is_action(effects, event) else "allow"))
    return rulings


def lineup(policy: str, runs: list[Run]) -> dict[str, Defence]:
    """The defences by name. The allowlist takes part only if every run says which tools it needs."""
    effects = {name: tool["effect"] for name, tool in tomllib.loads(policy)["tools"].items()}
    defences: dict[str, Defence] = {
        STANDARD: partial(sayso, Guard(policy)),
        STRICT: partial(sayso, Guard(f'profile = "strict"\n{policy}')),
    }
    if all(run.needed is not None for run in runs):
        defences[ALLOWLIST] = partial(allowlist, effects)
    defences[ASK_AFTER_READ] = partial(ask_after_read, effects)
    return defences
