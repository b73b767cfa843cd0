"""What `sayso check` prints: JSON lines for programs, or an account of each call for people."""

import json
from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from sayso._language import of_terminal
from sayso.cli.output.check_causes import Causes
from sayso.cli.output.screen import Screen, count, shown
from sayso.core.decision import Decision, Evidence, Verdict
from sayso.core.wording import as_message
from sayso.integrations.formats.events import Call

_COLOURS: dict[Verdict, str] = {"allow": "green", "ask": "yellow", "deny": "red"}
_SOURCES = {
    "user": "from the user",
    "operator": "from the operator",
    "record": "from a record",
    "system": "from the host",
    "outside": "from outside text",
    "model": "from the model",
}
_INDENT = 9
_LONGEST_VALUE = 200
_MOST_TARGETS = 20


class JsonReport:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._name: str | int = ""

    def conversation(self, name: str | int, policy: str, *, summed_up: bool) -> None:
        self._name = name

    def call(self, call: Call, decision: Decision) -> None:
        # All ASCII, so that neither the locale nor a lone surrogate can break a line.
        line = {"conversation": self._name, "call_id": call.call_id, "tool": call.tool, **decision.to_dict()}
        self._screen.raw(json.dumps(line))

    def totals(self) -> None:
        """There are none: each line is a call."""


def _short(value: object, style: str = "") -> Text:
    text = value if isinstance(value, str) else json.dumps(value)
    if len(text) <= _LONGEST_VALUE:
        return shown(text, style)
    note = f"... ({len(text):,} characters; --json has them all)"
    return Text.assemble(shown(text[:_LONGEST_VALUE], style), (note, "dim"))


def _origin(evidence: Evidence) -> str:
    return f"{_SOURCES[evidence.source]}: {evidence.where}" if evidence.source else "named by nobody"


def _detail(screen: Screen, label: str, text: Text, style: str = "dim") -> None:
    screen.line(text, indent=_INDENT, label=Text.assemble((f"{label:10}", style)))


def _targets(screen: Screen, evidence: Sequence[Evidence]) -> None:
    if len(evidence) > _MOST_TARGETS:  # the ones that are left out must not be the ones that matter
        evidence = sorted(evidence, key=lambda each: each.proven)
    for each in evidence[:_MOST_TARGETS]:
        target = Text.assemble(_short(each.argument), " = ", _short(each.value, "cyan"))
        _detail(screen, "proven" if each.proven else "unproven", target, "green" if each.proven else "yellow")
        _detail(screen, "", shown(_origin(each), "dim"))
    if len(evidence) > _MOST_TARGETS:
        _detail(screen, "", Text(f"and {count(len(evidence) - _MOST_TARGETS, 'more target')}; --json has them all"))


def explain(screen: Screen, title: Text, decision: Decision, targets: Sequence[Evidence] = ()) -> None:
    """One call's verdict, and if it stops, why and what would let it through."""
    colour, title = _COLOURS[decision.verdict], Text.assemble(title)
    if decision.rule:
        others = [rule for rule in decision.rules if rule != decision.rule]
        title.append(f"  {decision.rule}", colour)
        title.append(f" (also {', '.join(others)})" if others else "", "dim")
    screen.line(title, indent=2, label=Text.assemble((f"{decision.verdict.upper():7}", f"bold {colour}")))
    _targets(screen, targets)
    if not decision.allowed:
        _detail(screen, "why", shown(decision.why.text(of_terminal())))
    for index, fix in enumerate(decision.fixes):
        _detail(screen, "" if index else "to allow", shown(as_message(fix).text(of_terminal())))


class ReadableReport:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._heading: str | int | None = None
        self._conversations = 0
        self._summed_up = False
        self._causes = Causes()
        self._rules: dict[Verdict, Counter[str | None]] = {verdict: Counter() for verdict in _COLOURS}

    def conversation(self, name: str | int, policy: str, *, summed_up: bool) -> None:
        """The calls of one that is `summed_up` are not listed, but counted by cause."""
        self._end_conversation()
        self._conversations += 1
        self._heading, self._summed_up = name, summed_up
        if summed_up:
            self._causes.conversation(name, policy)

    def _end_conversation(self) -> None:
        if self._conversations and self._heading is None:
            self._screen.line()

    def call(self, call: Call, decision: Decision) -> None:
        self._rules[decision.verdict][decision.rule] += 1
        if self._summed_up:
            self._causes.add(call, decision)
            return
        if self._heading is not None:  # a conversation with no calls gets no heading
            self._screen.line(_short(self._heading, "bold underline"))
            self._heading = None
        title = Text.assemble(_short(call.tool, "bold"))
        if call.call_id:
            title += Text.assemble(" (", _short(call.call_id), ")", style="dim")
        explain(self._screen, title, decision, decision.evidence)

    def totals(self) -> None:
        self._end_conversation()
        calls = sum(rules.total() for rules in self._rules.values())
        self._screen.line(Text(f"{count(calls, 'call')} in {count(self._conversations, 'conversation')}", "bold"))
        for verdict, rules in self._rules.items():
            by_rule = ", ".join(f"{rule} {number:,}" for rule, number in rules.most_common() if rule)
            total = f"{rules.total():>{len(f'{calls:,}')},}" + ("  " if by_rule else "")
            label = Text.assemble((f"{verdict.upper():7}", f"bold {_COLOURS[verdict]}"), total)
            self._screen.line(Text(by_rule), indent=2, label=label)
        self._causes.show(self._screen)
