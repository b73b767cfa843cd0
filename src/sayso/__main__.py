"""`sayso`, and `python -m sayso`."""

import atexit
import gc
import sys


def main() -> None:
    # Imports make objects by the hundred thousand, which live to the end. By default the collector would go through
    # them again and again while they load, and once more on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # The hook runs twice for each tool call, so it does not wait for the other commands to load.
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] and "--help" not in sys.argv:
        from sayso.integrations.hooks import AGENTS, event_process

        if sys.argv[2] in AGENTS:
            event_process.main(sys.argv[2], sys.argv[3:])
    from sayso import cli

    cli.main()


if __name__ == "__main__":
    main()
