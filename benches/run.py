#!/usr/bin/env python3
"""Times Wildwind beside its peers, in one run, and prints Markdown tables."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from areas import AREAS, ON_REQUEST
from programs import Wildwind
from race import race
from report import machine, table


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of: {', '.join(AREAS)}")
    parser.add_argument("--repeats", type=int, default=3, help="turns for each side (default: 3)")
    for name, area in AREAS.items():
        area.add_options(parser.add_argument_group(name))
    options = parser.parse_args()
    if unknown := [name for name in options.areas if name not in AREAS]:
        parser.error(f"unknown area {unknown[0]}; the choices are {', '.join(AREAS)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def main() -> None:
    options = parse_arguments()
    wildwind = Wildwind.build()
    for name in options.areas or [name for name in AREAS if name not in ON_REQUEST]:
        with tempfile.TemporaryDirectory(prefix="wildwind-bench-") as scratch:
            cases = AREAS[name].cases(options, wildwind, Path(scratch))
            print(table([race(case, options.repeats) for case in cases]), end="\n\n", flush=True)
    print(f"{machine(wildwind.simd())} Medians of {options.repeats} turns.")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"failed with status {error.returncode}: {' '.join(error.cmd)}")
