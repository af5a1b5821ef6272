"""What the peer scripts share: the `count` example, timed child processes and Markdown tables."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Run:
    """What a child process printed, and what it cost."""

    output: str
    seconds: float
    peak_mb: float


def build_count_example() -> Path:
    """Builds the `count` example in release mode, and returns its path."""
    command = ["cargo", "build", "--release", "--example", "count"]
    build = subprocess.run(
        [*command, "--message-format=json-render-diagnostics"],
        cwd=ROOT,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    )
    messages = (json.loads(line) for line in build.stdout.splitlines())
    return next(Path(m["executable"]) for m in messages if m.get("executable"))


def run_child(command: Sequence[str | Path], stdin: str = "") -> Run:
    """Runs a command to its end, and raises `CalledProcessError` if it fails.

    The time is wall time, start-up included. A child starts as a copy of this process, so its
    peak resident memory never reads lower than this script's own.
    """
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as sink:
        source.write(stdin)
        source.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=sink)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise subprocess.CalledProcessError(child.returncode, command)
        sink.seek(0)
        bytes_per_unit = 1 if sys.platform == "darwin" else 1024
        return Run(sink.read().strip(), seconds, usage.ru_maxrss * bytes_per_unit / 1e6)


def best_of(repeats: int, command: Sequence[str | Path], stdin: str = "") -> Run:
    """The fastest of several runs of a command."""
    runs = (run_child(command, stdin) for _ in range(repeats))
    return min(runs, key=lambda run: run.seconds)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table, each row as soon as it is known."""
    print(f"| {' | '.join(header)} |")
    print("|---" * len(header) + "|", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
