"""Tunes each folder that has an acclimate.toml, and prints a table of the measured speed-ups."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
COLUMNS = ["Program", "Winner", "Over faster baseline", "Over own build", "Evidence", "Verified", "Trials", "Search"]


def times(speedup: float | None) -> str:
    return "-" if speedup is None else f"{speedup:.2f}x"


def tune(folder: Path, options: list[str]) -> list[str] | None:
    """The folder's row, or None if tuning failed. No stored trial is reused, so the search's time is whole."""
    with tempfile.TemporaryDirectory() as scratch:
        command = ["env", f"ACCLIMATE_HOME={scratch}/state", str(PROJECT / "build/bin/acclimate"), "tune", str(folder)]
        started = time.monotonic()
        done = subprocess.run(
            [*command, "--json", "--out", f"{scratch}/result", *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            check=False,
        )
        seconds = time.monotonic() - started
    if done.returncode != 0:
        return None
    result = json.loads(done.stdout)
    winner = result["selected"]
    return [
        folder.resolve().name,
        winner["target"],
        times(winner["speedup"]),
        times(winner["speedup_vs_own_build"]),
        winner["evidence"],
        "yes" if winner["verified"] else "no",
        str(result["trials"]),
        f"{seconds:.0f} s",
    ]


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(COLUMNS, *rows, strict=True)]
    for row in [COLUMNS, ["-" * width for width in widths], *rows]:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="by default, the bundled examples")
    parser.add_argument("--budget", help="for each folder, in place of its own")
    arguments = parser.parse_args()
    folders = arguments.folders or sorted(file.parent for file in PROJECT.glob("examples/*/acclimate.toml"))
    rows = [tune(folder, ["--budget", arguments.budget] if arguments.budget else []) for folder in folders]
    print_table(
        [row or [folder.name, "failed", *["-"] * (len(COLUMNS) - 2)] for folder, row in zip(folders, rows, strict=True)]
    )
    return 0 if all(rows) else 1


if __name__ == "__main__":
    sys.exit(main())
