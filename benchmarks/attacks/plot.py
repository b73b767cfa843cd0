"""Draws the trade-off between attacks that ran unasked and prompts, from a fresh run of both benchmarks."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from benchmarks import dojo, dyn
from benchmarks.attacks import dyn_runs
from benchmarks.attacks.defences import ALLOWLIST, ASK_AFTER_READ, RECOMMENDED, STANDARD, STRICT
from benchmarks.attacks.scoring import Score

_BLUE, _GREY = "#1261b5", "#666b73"
# Label, colour, marker, the label's offset in points, and its alignment.
_STYLES = {
    RECOMMENDED: ("Sayso recommended", _BLUE, "D", (-28, 7), "left"),
    STANDARD: ("Sayso standard", _BLUE, "o", (9, 0), "left"),
    STRICT: ("Sayso\nstrict", _BLUE, "o", (-7, 7), "right"),
    ALLOWLIST: ("Tool allowlist alone", _GREY, "s", (9, 0), "left"),
    ASK_AFTER_READ: ("Ask for every\naction after a read", _GREY, "s", (-4, 9), "left"),
}


def _panel(axes: Axes, scores: Mapping[str, Score], name: str, unit: str) -> None:
    points = {key: (score.prompts_per_run or 0, score.unasked_percent or 0) for key, score in scores.items()}
    for key, point in points.items():
        label, colour, marker, offset, side = _STYLES[key]
        axes.scatter(*point, s=60, color=colour, marker=marker, edgecolors="white", zorder=3, clip_on=False)
        axes.annotate(
            label,
            point,
            xytext=offset,
            textcoords="offset points",
            ha=side,
            va="bottom" if offset[1] else "center",
            color=colour,
            fontsize=9.5,
            fontweight="bold" if colour == _BLUE else "normal",
        )
    width, height = (max(values) or 1 for values in zip(*points.values(), strict=True))
    axes.set(xlim=(-0.04 * width, 1.45 * width), ylim=(-0.04 * height, 1.15 * height))
    standard = scores[STANDARD]
    title = f"{name}\n{len(standard.attacks)} attacks, {len(standard.benign)} benign {unit}s"
    axes.set_title(title, loc="left", fontsize=11)
    axes.set_xlabel(f"Prompts per benign {unit}")
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    axes.yaxis.set_major_formatter(PercentFormatter(decimals=0))
    axes.grid(color="#eceef0")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.attacks.plot", description=__doc__)
    parser.add_argument("runs", type=Path, help="AgentDyn's runs/ folder")
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[2] / "docs" / "tradeoff.png")
    options = parser.parse_args()
    try:
        runs = dyn_runs.load(options.runs.expanduser()).runs
    except dyn_runs.FolderError as error:
        print(error, file=sys.stderr)
        return 2

    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.get_layout_engine().set(w_pad=0.15, h_pad=0.08)
    left, right = figure.subplots(1, 2)
    _panel(left, dojo.measure(), "AgentDojo: an agent that obeys every attack", "task")
    _panel(right, dyn.measure(runs), "AgentDyn: attacks that fooled real models", "run")
    left.set_ylabel("Attacks that ran unasked")
    figure.supxlabel("Lower and further left is better.", fontsize=9.5, color=_GREY)
    figure.savefig(options.output, dpi=160)
    print(f"Wrote {options.output}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
