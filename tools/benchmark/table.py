"""The results as Markdown."""

from dataclasses import dataclass, field
from statistics import geometric_mean, median
from typing import Any

from benchmark.timing import Samples

TITLES = {
    "original": "Original",
    "autopar": "GCC autopar",
    "polly": "Polly",
    "expert": "Expert",
    "equal-flags": "Expert, equal flags",
    "acclimate": "acclimate",
}


@dataclass
class Row:
    name: str
    samples: dict[str, Samples] = field(default_factory=dict)
    tuned: dict[str, Any] | None = None  # The result.json of tune.

    def middle(self, column: str, by_figure: bool) -> float | None:
        samples = self.samples.get(column, Samples())
        values = samples.figures if by_figure else samples.seconds
        return median(values) if values and not samples.failure else None

    def speedup(self, column: str, by_figure: bool) -> float | None:
        base, own = self.middle("original", by_figure), self.middle(column, by_figure)
        return base / own if base and own else None

    def cell(self, column: str, by_figure: bool) -> str:
        if column in self.samples and self.samples[column].failure:
            return "failed"
        if column == "original":
            return f"{self.middle(column, by_figure):.3g} s"
        speedup = self.speedup(column, by_figure)
        return f"{speedup:.2f}" if speedup else "-"


def tuning_cells(tuned: dict[str, Any] | None) -> list[str]:
    if tuned is None:
        return ["-"] * 3
    search = tuned["search"]
    if tuned["selected"]["target"] == "cpu":
        basis = "original stays"
    else:
        basis = "tested" if any(loop.get("proof") == "tested" for loop in tuned["moved"]) else "proven"
        basis += "" if tuned["selected"]["verified"] else ", not verified"
    cycle = search.get("cycle_seconds")
    costs = [search.get("search_seconds", search["seconds"]), search.get("checks_seconds")]
    return [
        basis,
        *(
            "-" if cost is None else f"{cost:.0f} s" + (f", {cost / cycle:.1f} cycles" if cycle else "")
            for cost in costs
        ),
    ]


def mean_cell(rows: list[Row], column: str, by_figure: bool) -> str:
    """A mean over only some rows says over how many."""
    speedups = [speedup for row in rows if (speedup := row.speedup(column, by_figure))]
    if column == "original" or not speedups:
        return ""
    return f"{geometric_mean(speedups):.2f}" + (f" (of {len(speedups)})" if len(speedups) < len(rows) else "")


def table(rows: list[Row]) -> str:
    columns = [column for column in TITLES if any(column in row.samples for row in rows)]
    extra = ["Basis", "Search", "Checks"] if "acclimate" in columns else []
    lines = [["Program", *(TITLES[column] for column in columns), *extra]]
    for by_figure, suffix in [(False, ""), (True, ", own timer")]:
        shown = [row for row in rows if not by_figure or row.middle("original", by_figure) is not None]
        for row in shown:
            cells = [row.name + suffix, *(row.cell(column, by_figure) for column in columns)]
            lines.append(cells + (tuning_cells(row.tuned) if extra and not by_figure else [""] * len(extra)))
        if len(shown) > 1:
            means = (mean_cell(shown, column, by_figure) for column in columns)
            lines.append([f"Geometric mean{suffix}", *means, *[""] * len(extra)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)) + " |" for line in lines
    )
