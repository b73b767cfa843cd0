"""The summary of `sayso check`: how many calls would have stopped, and why, with the most common cause first."""

import re
from collections import Counter
from dataclasses import dataclass, field

from rich.text import Text

from sayso._language import of_terminal
from sayso.cli.output.screen import Screen, count, shown
from sayso.core.decision import Decision
from sayso.core.wording import as_message
from sayso.integrations.formats.events import Call

_MOST_CAUSES = 20
_MOST_FIXES = 3
_LONGEST = 300
_INDENT = 4
# What differs between two calls that stopped for one cause: their values, and the message or call that named them.
_PARTICULARS = re.compile(r'"(?>[^"\\]|\\.)*+"|(?<=\w) \([^()]*+\)|(?<![\w`])\d[\d,.]*+')


@dataclass(slots=True)
class _Cause:
    conversation: str | int
    example: Decision
    calls: int = 0
    fixes: Counter[str] = field(default_factory=Counter)


def _cut(text: str) -> Text:
    return shown(text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} ... {text[-_LONGEST // 2 :]}")


def _share(part: int, whole: int) -> str:
    """Never rounded to none or all."""
    percent = round(100 * part / whole)
    return "<1%" if part and not percent else ">99%" if part < whole and percent == 100 else f"{percent}%"


class Causes:
    def __init__(self) -> None:
        self._causes: dict[tuple[str, str | None, str, str], _Cause] = {}
        self._policies: dict[str, None] = {}
        self._conversation: str | int = ""
        self._calls = 0

    def conversation(self, name: str | int, policy: str) -> None:
        self._conversation, self._policies[policy] = name, None

    def add(self, call: Call, decision: Decision) -> None:
        self._calls += 1
        if decision.allowed:
            return
        first_reason = _PARTICULARS.sub("", decision.reason).partition("; ")[0]
        key = decision.verdict, decision.rule, call.tool, first_reason
        cause = self._causes.setdefault(key, _Cause(self._conversation, decision))
        cause.calls += 1
        cause.fixes.update(dict.fromkeys(decision.fixes, 1))

    def show(self, screen: Screen) -> None:
        if not self._calls:
            return
        stopped = sum(cause.calls for cause in self._causes.values())
        share = f"{stopped:,} of {count(self._calls, 'call')} ({_share(stopped, self._calls)})"
        screen.line()
        screen.line(shown(f"Under {' and '.join(self._policies)}, {share} would have asked or been denied.", "bold"))
        ranked = sorted(self._causes.items(), key=lambda each: -each[1].calls)
        for (verdict, rule, tool, _), cause in ranked[:_MOST_CAUSES]:
            label = Text(f"{count(cause.calls, 'call')} ({_share(cause.calls, self._calls)})  ", "bold")
            title = Text.assemble((verdict.upper(), "yellow" if verdict == "ask" else "red"), "  ", _cut(tool))
            screen.line()
            screen.line(title + Text(f"  {rule}"), indent=2, label=label)
            _details(screen, cause)
        if rest := ranked[_MOST_CAUSES:]:
            calls = count(sum(cause.calls for _, cause in rest), "call")
            screen.line()
            screen.line(Text(f"and {count(len(rest), 'rarer cause')}, for {calls}; --calls lists each"), indent=2)


def _details(screen: Screen, cause: _Cause) -> None:
    language, commonest = of_terminal(), cause.fixes.most_common(_MOST_FIXES)
    fixes = [f"{as_message(fix).text(language)}  ({count(calls, 'call')})" for fix, calls in commonest]
    rows = [("example", cause.example.why.text(language)), ("in", str(cause.conversation))]
    rows += [
        ("" if index else "to quiet", fix) for index, fix in enumerate(fixes or ["no message or policy line would"])
    ]
    for label, text in rows:
        screen.line(_cut(text), indent=_INDENT, label=Text(f"{label:10}", "dim"))
