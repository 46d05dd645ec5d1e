"""Runs Wildwind and the peers' drivers. Each prints its figures as lines of JSON."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# The tests check these same scenes against the peers' answers.
SCENES = ROOT / "crates" / "cli" / "tests" / "scenes"

Figures = dict[str, Any]


def json_lines(*command: object) -> list[Figures]:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def peer(driver: str, *arguments: object) -> list[Figures]:
    """One set of figures for each variant that the driver tries."""
    return json_lines("bash", ROOT / "benches" / "peers" / "run", driver, *arguments)


def sets(values: dict[str, object]) -> list[str]:
    """A `--set` for each key. Numbers, texts and lists are written in TOML as in JSON."""
    return [f"--set={key}={json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]


@dataclass(frozen=True)
class Wildwind:
    program: Path

    @staticmethod
    def build() -> "Wildwind":
        """Makes the same release build that a user gets."""
        options = ["--release", "--locked", "--message-format=json-render-diagnostics"]
        messages = json_lines("cargo", "build", *options, "--bin", "wildwind")
        return Wildwind(Path(next(m["executable"] for m in messages if m.get("executable"))))

    def stats(self, *arguments: object) -> Figures:
        return json_lines(self.program, *arguments, "--stats", "-")[0]

    def simd(self) -> str:
        return str(self.stats("run", SCENES / "flock.toml")["simd"])
