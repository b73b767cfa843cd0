"""`sayso doctor`."""

from collections.abc import Iterable

import typer

from sayso.cli.init import Only
from sayso.cli.options import StoreUrl
from sayso.cli.output.bad_input import working_folder

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


def doctor(only: Only = None, store: StoreUrl = None) -> None:
    """Try a forbidden call on what `sayso init` installed. Exit status 1 unless it is stopped everywhere.

    Also lists what the proxy and the adapters could not tell in the last 30 days.
    """
    from sayso.cli.output.screen import Screen, count, shown
    from sayso.integrations.setup import apps
    from sayso.integrations.setup.doctor import doubted, examine
    from sayso.integrations.setup.installer import Finding

    screen, project, levels = Screen(), working_folder(), []
    found, record = apps.with_recorded(apps.find(project, only or []), only or []), apps.read_record()
    sections: list[tuple[str, Iterable[Finding]]] = [
        (f"{app.title} ({app.file})", examine(app, project, trusted=not app.project or str(app.file) in record))
        for app in found
    ]
    if not only and (doubts := doubted(store)):
        sections.append(("The proxy and the adapters", doubts))
    for title, findings in sections:
        screen.line(shown(title, "bold"))
        for level, text in findings:
            screen.line(shown(" ".join(text.splitlines())), indent=2, label=shown(f"{level:9}", _STYLES[level]))
            levels.append(level)
    if "failed" in levels:
        screen.line(shown(f"{count(levels.count('failed'), 'check')} failed.", _STYLES["failed"]))
    elif levels and not found:
        screen.line(shown(f"No installed app to try a call on; {count(len(levels), 'warning')}.", _STYLES["failed"]))
    elif "ok" not in levels:
        screen.line(
            shown("Sayso guards nothing here" + ("." if found else f": it {apps.NONE_FOUND}."), _STYLES["failed"])
        )
    else:
        screen.line(shown(f"Forbidden calls are stopped; {count(levels.count('warning'), 'warning')}.", "bold"))
        return
    raise typer.Exit(1)
