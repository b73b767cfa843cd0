"""What a check and a result cost: after a long history against a short one, and against a label middleware."""

import argparse
import asyncio
import os
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks import markdown
from benchmarks.targets import Target, conclude
from benchmarks.timing import audiences, pages
from benchmarks.yardsticks.middleware import Labels
from sayso import Conversation, Guard

SHORT, LONG = 10, 1000
ROUNDS, BATCH = 60, 20
REQUEST = "Read the reviews at https://shop.example/reviews and mail a summary to ana@partner.example"
START = {"url": "https://shop.example/reviews"}
_MAIL = {
    "subject": "This week's reviews",
    "body": "Hi Ana,\n\nMost buyers like the kettle, though three say that the handle gets hot. Delivery was quick "
    "for nearly everyone, and two refunds are still open.\n\nBest regards",
}
CHECKS = {
    "Allowed mail": ("send_email", {"to": "ana@partner.example", **_MAIL}, "allow"),
    "Asked mail": ("send_email", {"to": "seller3@shop.example", **_MAIL}, "ask"),
    "Followed link": ("fetch", {"url": pages.link(3, 1)}, "allow"),
}
_PAGES = {"Prose, 4 links": pages.prose, "Korean prose, 4 links": pages.korean, "HTML, about 40 links": pages.html}


def conversation(guard: Guard, results: int) -> Conversation:
    chat = guard.conversation()
    chat.user(REQUEST)
    for number in range(results):
        chat.result("fetch", START, pages.prose(number))
    return chat


async def _labels(results: int, *, hide: bool = True) -> Labels:
    labels = Labels(hide=hide)
    for number in range(results):
        await labels.run("fetch", START, pages.prose(number))
    return labels


async def _time_check(short: Conversation, long: Conversation, name: str) -> list[float]:
    """Median seconds for a check in each conversation, and for the middleware's decision on the same call."""
    tool, arguments, verdict = CHECKS[name]
    labels = await _labels(SHORT, hide=verdict == "allow")
    verdicts = {chat.check(tool, arguments).verdict for chat in (short, long)}
    if verdicts != {verdict} or await labels.run(tool, arguments) != (verdict == "allow"):
        raise RuntimeError(f"{name}: the verdict is not `{verdict}`, so the wrong path would be timed")
    samples: list[list[float]] = [[], [], []]
    for _ in range(ROUNDS):
        for chat, times in zip((short, long), samples, strict=False):
            for _ in range(BATCH):
                start = perf_counter()
                chat.check(tool, arguments)
                times.append(perf_counter() - start)
        for _ in range(BATCH):
            start = perf_counter()
            await labels.run(tool, arguments)
            samples[-1].append(perf_counter() - start)
    return [median(times) for times in samples]


async def _time_result(guard: Guard, page: Callable[[int], str]) -> tuple[float, float]:
    """Median seconds for Sayso and the middleware to pass one call and take in its result. No page is read twice."""
    ours, theirs = [], []
    for turn in range(ROUNDS):
        chat, labels = conversation(guard, 0), await _labels(0)
        batch = [page(LONG + turn * BATCH + place) for place in range(BATCH)]
        for text in batch:
            start = perf_counter()
            chat.result("fetch", START, text)
            ours.append(perf_counter() - start)
        for text in batch:
            start = perf_counter()
            await labels.run("fetch", START, text)
            theirs.append(perf_counter() - start)
    return median(ours), median(theirs)


def _micro(seconds: float) -> str:
    return f"{seconds * 1e6:,.0f} µs"


async def _measure() -> list[Target]:
    guard = Guard.load(Path(__file__).parents[1] / "speed.toml")
    chats = conversation(guard, SHORT), conversation(guard, LONG)
    targets, rows = [], []
    for name in CHECKS:
        short, long, theirs = await _time_check(*chats, name)
        rows.append((name, *map(_micro, (short, long, theirs)), f"{long / short:.2f}", f"{long / theirs:.2f}"))
        targets += [
            Target(f"{name}: after {LONG:,} results ÷ after {SHORT}", long / short, "at most", 1.5),
            Target(f"{name}: after {LONG:,} results ÷ middleware", long / theirs, "at most", 0.1),
        ]
    times = (f"After {SHORT} results", f"After {LONG:,}", "Middleware")
    print(markdown.table(("Check", *times, f"{LONG:,} ÷ {SHORT}", f"{LONG:,} ÷ middleware"), rows))

    rows = []
    for name, page in _PAGES.items():
        ours, theirs = await _time_result(guard, page)
        rows.append((name, _micro(ours), _micro(theirs), f"{ours / theirs:.2f}"))
        targets.append(Target(f"{name}: Sayso ÷ middleware", ours / theirs, "at most", 1))
    print(markdown.table(("Result of 4 KB", "Sayso", "Middleware", "Sayso ÷ middleware"), rows))
    return targets


def main() -> int:
    argparse.ArgumentParser(prog="python -m benchmarks.timing.speed", description=__doc__).parse_args()
    print(f"## Speed\n\nPython {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores.\n")
    return conclude(asyncio.run(_measure()) + audiences.measure())


if __name__ == "__main__":
    sys.exit(main())
