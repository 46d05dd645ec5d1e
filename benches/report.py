"""Prints results as Markdown."""

import os
import platform
import re
from pathlib import Path

from race import Result


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{float(f'{value:.3g}'):,g}"


def table(results: list[Result]) -> str:
    """A row for each result, and a time and a ratio for each peer."""
    peers = list(dict.fromkeys(name for result in results for name in result.peer_ms))
    header = ["Work", "Threads", "Wildwind, ms"]
    for name in peers:
        header += [f"{name}, ms", "Ratio"]
    rows = [header, ["---"] + ["---:"] * (len(header) - 1)]
    for result in results:
        row = [result.case.work, str(result.case.threads), figure(result.wildwind_ms)]
        for ms in map(result.peer_ms.get, peers):
            row += ["", ""] if ms is None else [figure(ms), f"{figure(ms / result.wildwind_ms)}x"]
        rows.append(row)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def machine(simd: str) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = model[1] if model else platform.processor() or platform.machine()
    return f"{processor}, {os.cpu_count()} logical cores, {simd}, {platform.system()}."
