"""The fuzzer's targets. Nothing here may import sayso, which has to be instrumented first.

Each is a module with `SEEDS`, a dictionary of `WORDS`, `check(text)`, which raises if an oracle fails, and
`work(text)`, which is timed, unless the text is only a row of choices. One that reads JSON Lines has `VALUES` too, and
one that reads sentences has `IS_PROSE`. None imports atheris, so tests can run them.
"""

import os

TARGETS = ("links", "mentions", "patterns", "transcripts", "streams", "reply", "conversations", "commands", "lines")


def processor_seconds():
    """Of this process, and of those of its children that have ended."""
    return sum(os.times()[:4])
