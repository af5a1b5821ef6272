"""Times gridpaths against Graphillion on one thread, and checks that their counts agree.

    pip install -r benches/peers/requirements.txt
    python benches/peers/graphillion_peer.py [ROW ...]

Graphillion gets its best edge order: cells numbered row by row along the short side, edges
sorted, and `traversal="as-is"`. Its time leaves out Python's start-up and imports, while the
time of gridpaths is that of the whole `count` process.
"""

import argparse
import importlib
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from harness import best_of, build_count_example, print_table, run_child

Cell = tuple[int, int]

# Each undirected edge once.
FORWARD_OFFSETS = {
    "orthogonal": [(0, 1), (1, 0)],
    "king": [(0, 1), (1, -1), (1, 0), (1, 1)],
}


@dataclass(frozen=True)
class Work:
    """Self-avoiding paths between two ends, or Hamiltonian cycles if there are no ends."""

    title: str
    board: list[str]
    ends: tuple[Cell, Cell] | None
    moves: str = "orthogonal"
    max_steps: int | None = None

    def flags(self) -> list[str]:
        """The same query for the `count` example."""
        flags = [f"--moves={self.moves}"]
        if self.ends is None:
            flags += ["--cycles", "--hamiltonian"]
        else:
            start, end = (f"{row},{col}" for row, col in self.ends)
            flags += ["--self-avoiding", "--from", start, "--to", end]
        if self.max_steps is not None:
            flags += ["--steps", f"..={self.max_steps}"]
        return flags


def square(side: int) -> list[str]:
    """An open board."""
    return ["." * side] * side


WALLED = [
    ".#..##......",
    ".......#....",
    "..#...#.#...",
    ".#.....#....",
    "...#.......#",
    "............",
    "............",
    ".#.........#",
    ".....#......",
    "............",
    "............",
    "............",
]

WORKS = {
    "corners": Work("13×13, corner to corner", square(13), ((0, 0), (12, 12))),
    "tours": Work("14×14, Hamiltonian cycles", square(14), None),
    "king": Work("8×8, king, corner to corner", square(8), ((0, 0), (7, 7)), "king"),
    "walls": Work("12×12 with walls, two inner ends", WALLED, ((3, 4), (8, 7))),
    "short": Work(
        "12×12, corner to corner, at most 44 steps",
        square(12),
        ((0, 0), (11, 11)),
        max_steps=44,
    ),
}


def count_with_graphillion(work: Work) -> tuple[int, float]:
    """The count, and the seconds that it took."""
    os.environ["OMP_NUM_THREADS"] = "1"
    # Imported late, so that the setting holds and the parent process stays small.
    graph_set = importlib.import_module("graphillion").GraphSet
    cells = [
        (row, col)
        for row, line in enumerate(work.board)
        for col, char in enumerate(line)
        if char != "#"
    ]
    number = {cell: index for index, cell in enumerate(cells, start=1)}
    edges = sorted(
        (number[row, col], number[row + down, col + right])
        for row, col in cells
        for down, right in FORWARD_OFFSETS[work.moves]
        if (row + down, col + right) in number
    )

    started = time.perf_counter()
    graph_set.set_universe(edges, traversal="as-is")
    if work.ends is None:
        found = graph_set.cycles(is_hamilton=True)
    else:
        start, end = (number[cell] for cell in work.ends)
        # This is `paths`, but with the bound inside the search, which beats filtering afterwards.
        found = graph_set.graphs(
            vertex_groups=[[start, end]],
            degree_constraints={
                v: 1 if v in (start, end) else range(0, 3, 2) for edge in edges for v in edge
            },
            no_loop=True,
            num_edges=None if work.max_steps is None else range(work.max_steps + 1),
        )
    return found.len(), time.perf_counter() - started


def compare(name: str, example: Path) -> list[str]:
    """One row of the table."""
    work = WORKS[name]
    command = [str(example), "-", *work.flags(), "--threads", "1"]
    ours = best_of(3, command, "\n".join(work.board))
    theirs = run_child([sys.executable, __file__, "--graphillion-only", name])
    count, seconds = theirs.output.split()
    if count != ours.output:
        sys.exit(f"{name}: Graphillion counts {count}, but gridpaths {ours.output}")
    return [
        work.title,
        f"{float(seconds):.2f}",
        f"{theirs.peak_mb:.0f}",
        f"{ours.seconds:.3f}",
        f"{ours.peak_mb:.0f}",
        f"{float(seconds) / ours.seconds:.0f}×",
    ]


def main() -> None:
    """Prints the rows named on the command line, or all of them."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(WORKS))
    parser.add_argument(
        "--graphillion-only",
        action="store_true",
        help="print Graphillion's count and seconds for each row, and no table",
    )
    arguments = parser.parse_args()
    names: list[str] = arguments.rows or list(WORKS)
    if unknown := [name for name in names if name not in WORKS]:
        parser.error(f"no row is named {unknown[0]}; the rows are {', '.join(WORKS)}")

    if arguments.graphillion_only:
        for name in names:
            print(*count_with_graphillion(WORKS[name]))
        return
    example = build_count_example()
    header = ["Work", "Graphillion, s", "MB", "gridpaths, s", "MB", "Ratio"]
    print_table(header, (compare(name, example) for name in names))


if __name__ == "__main__":
    main()
