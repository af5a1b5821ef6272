"""Compares gridpaths with GMP and FLINT on huge boards and lengths, and prints a Markdown table.

    pip install -r benches/peers/requirements.txt
    python benches/peers/number_peers.py [ROW ...]

Each side is timed inside its own process, without printing. Ours runs from the grid to the count.
FLINT is handed its first terms or its matrix for free. The row `matrix-32` takes about a minute.
"""

import argparse
import importlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from harness import ROOT, print_table, run_child

# Neither package has complete type stubs.
flint = importlib.import_module("flint")
gmpy2 = importlib.import_module("gmpy2")

STEPS = 10**18
RUNS = 15
TIMER = ["cargo", "bench", "-q", f"--manifest-path={ROOT}/Cargo.toml", "--bench=number_timer"]


@dataclass(frozen=True)
class Timing:
    """An answer, and the seconds of the fastest run that gave it."""

    answer: int
    seconds: float


@dataclass(frozen=True)
class Row:
    """One comparison: the arguments and input of `number_timer`, and the peer's way."""

    work: str
    args: Sequence[str]
    stdin: str
    peer: str
    run_peer: Callable[[], Timing]


def fastest(runs: int, work: Callable[[], int]) -> Timing:
    """Times `work` several times."""

    def once() -> Timing:
        started = time.perf_counter()
        answer = work()
        return Timing(answer, time.perf_counter() - started)

    return min((once() for _ in range(runs)), key=lambda timing: timing.seconds)


def maze(side: int) -> list[str]:
    """A square with a tenth of its cells walled, none of them near the start."""
    cells = [(r, c) for r in range(side) for c in range(side) if r + c > 2]
    walls = set(random.Random(side).sample(cells, side * side // 10))
    return ["".join("#" if (r, c) in walls else "." for c in range(side)) for r in range(side)]


def neighbours(rows: Sequence[str]) -> list[list[int]]:
    """The orthogonal neighbours of each open cell, by number. The start is number 0."""
    cells = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "#"]
    numbers = {cell: number for number, cell in enumerate(cells)}
    around = ([(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)] for r, c in cells)
    return [[numbers[cell] for cell in near if cell in numbers] for near in around]


def by_recurrence(rows: Sequence[str], prime: int) -> Timing:
    """FLINT finds the minimal polynomial of the first counts, and a power of x modulo it."""
    graph = neighbours(rows)
    walks, terms = [1] * len(graph), []
    for _ in range(2 * len(graph)):
        terms.append(walks[0])
        walks = [sum(walks[cell] for cell in near) % prime for near in graph]

    def jump() -> int:
        minimal = flint.fmpz_mod_poly_ctx(prime).minpoly(terms)
        word_sized = flint.nmod_poly([int(c) for c in minimal.coeffs()], prime)
        weights = flint.nmod_poly([0, 1], prime).pow_mod(STEPS, word_sized).coeffs()
        return sum(int(w) * term for w, term in zip(weights, terms, strict=False)) % prime

    return fastest(RUNS, jump)


def by_matrix(rows: Sequence[str], modulus: int, runs: int) -> Timing:
    """FLINT raises the adjacency matrix to the power of the length."""
    graph = neighbours(rows)
    cells = range(len(graph))
    matrix = flint.nmod_mat([[int(cell in near) for cell in cells] for near in graph], modulus)

    def power() -> int:
        walks = matrix**STEPS
        return sum(int(walks[0, cell]) for cell in cells) % modulus

    return fastest(runs, power)


def square_row(threads: int) -> Row:
    """The open square whose count has 602,057 digits."""
    return Row(
        f"open 10^6+1 square, exact, {threads} thread{'s' * (threads > 1)}",
        ["square", str(10**6 + 1), str(threads)],
        "",
        "GMP `comb`",
        partial(fastest, RUNS, partial(gmpy2.comb, 2 * 10**6, 10**6)),
    )


def walks_row(side: int, modulus: int, peer: str, way: Callable[[list[str], int], Timing]) -> Row:
    """Walks from the corner of a maze to anywhere."""
    rows = maze(side)
    return Row(
        f"{side} by {side} with walls, 10^18 orthogonal steps, modulo {modulus}",
        ["walks", str(STEPS), str(modulus)],
        "\n".join(rows),
        f"FLINT {peer}",
        partial(way, rows, modulus),
    )


ROWS = {
    "square": square_row(1),
    "square-2": square_row(2),
    "minpoly-998244353": walks_row(32, 998244353, "`minpoly`, `pow_mod`", by_recurrence),
    "minpoly-1000000007": walks_row(32, 10**9 + 7, "`minpoly`, `pow_mod`", by_recurrence),
    "matrix-16": walks_row(16, 10**9, "matrix power", partial(by_matrix, runs=3)),
    "matrix-32": walks_row(32, 998244353, "matrix power", partial(by_matrix, runs=1)),
}


def compare(row: Row) -> list[str]:
    """Runs both sides, and stops the script if their answers differ."""
    seconds, answer = run_child([*TIMER, "--", *row.args], row.stdin).output.split()
    ours, theirs = Timing(int(answer, 16), float(seconds)), row.run_peer()
    if ours.answer != theirs.answer:
        raise SystemExit(f"the answers differ: {row.work}")
    times = [f"{1000 * timing.seconds:.1f}" for timing in (ours, theirs)]
    return [row.work, times[0], row.peer, times[1], f"{theirs.seconds / ours.seconds:.1f}"]


def main() -> None:
    """Measures the rows named on the command line, or all of them."""
    parser = argparse.ArgumentParser(description="Compare gridpaths with GMP and FLINT.")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    names = parser.parse_args().rows or list(ROWS)
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"no row is named {unknown[0]}")
    header = ["Work", "gridpaths, ms", "Peer", "Peer, ms", "Speed-up"]
    print_table(header, (compare(ROWS[name]) for name in names))


if __name__ == "__main__":
    main()
