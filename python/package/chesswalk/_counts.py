"""Counts, sequences and single walks."""

from __future__ import annotations

import os
import secrets
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, overload

from ._graphs import Graph, Vertices
from ._options import Board, Options, call, with_graph

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def count(
    n: int, board: Board | Graph | None = None, *, by_start: Literal[False] = False, **options: Unpack[Options]
) -> int: ...
@overload
def count(
    n: int, board: Board | Graph | None = None, *, by_start: Literal[True], **options: Unpack[Options]
) -> dict[Hashable, int]: ...
def count(
    n: int, board: Board | Graph | None = None, *, by_start: bool = False, **options: Unpack[Options]
) -> int | dict[Hashable, int]:
    """The walks of `n` squares; or, `by_start`, those from each vertex or square, whose coordinates count from 1.

    >>> count(4, board="...\\n...\\n...\\nx.x")
    32
    >>> count(3, [("a", "b"), ("b", "c")], by_start=True)
    {'a': 1, 'b': 0, 'c': 1}
    """
    if not by_start:
        return int(call(["count"], {"n": n}, board, options)[0], 16)
    graphs, found = _on_board_or_graph("by-start", {"n": n}, board, options)
    vertices = [list(graph.by_name.values()) for graph in graphs]
    return {vertices[0][at[0]] if graphs else tuple(along + 1 for along in at): int(digits, 16) for at, digits in found}


def _on_board_or_graph(
    name: str, arguments: Mapping[str, Any], board: Board | Graph | None, options: Mapping[str, Any]
) -> tuple[list[Vertices], Any]:
    """A call's result, after the graph if it is about one."""
    board, options = with_graph(board, options)
    graphs = [] if options.get("graph") is None else [Vertices(options["graph"], options)]
    return graphs, call([name], arguments, board, options, graphs)


@dataclass(frozen=True)
class Estimate:
    """An estimate from so many `samples`, of which the `successes` became whole walks."""

    estimate: float
    standard_error: float
    samples: int
    successes: int


def estimate(
    n: int, board: Board | Graph | None = None, *, samples: int = 1_000_000, seed: int = 0, **options: Unpack[Options]
) -> Estimate:
    """An estimate of `count`, from random walks. Another `seed` gives an independent one.

    >>> found = estimate(12, (8, 8), samples=100_000)
    >>> abs(found.estimate - 1265186112) < 4 * found.standard_error
    True
    """
    return Estimate(**call(["estimate"], {"n": n, "samples": samples, "seed": seed}, board, options))


def tours(board: Board | Graph | None = None, **options: Unpack[Options]) -> int:
    """The walks through every square.

    >>> tours(board=(6, 6), closed=True, undirected=True)
    9862
    >>> tours(graph=[("a", "b"), ("b", "c")])
    2
    """
    return int(call(["tours"], {}, board, options)[0], 16)


def total(board: Board | Graph | None = None, *, max_n: int | None = None, **options: Unpack[Options]) -> int:
    """The walks of two or more squares, and at most `max_n`.

    >>> total(board=(3, 3), piece="wazir", start="a1", end="opposite")
    12
    """
    return int(call(["total"], {"max_n": max_n}, board, options)[0], 16)


def column(
    board: Board | Graph | None = None, *, max_n: int | None = None, **options: Unpack[Options]
) -> dict[int, int]:
    """The walks of each number of squares on one board.

    >>> column(board=(5, 5), piece="king", max_n=2)
    {1: 25, 2: 144}
    """
    counts = call(["column"], {"max_n": max_n}, board, options)
    return {n: int(digits, 16) for n, digits in enumerate(counts, 1)}


def row(n: int, *, max_k: int | None = None, **options: Unpack[Options]) -> dict[int, int]:
    """The walks of `n` squares on the board of each k: its side is k + 2 for the knight, and otherwise k.

    >>> row(3, max_k=3)
    {1: 16, 2: 104, 3: 328}
    """
    counts = call(["row"], {"n": n, "max_k": max_k}, None, options)
    return {k: int(digits, 16) for k, digits in enumerate(counts, 1)}


def _on_family(name: str, family: dict[str, Any], graphs: Iterable[Graph] | None, options: Mapping[str, Any]) -> Any:
    held = [Vertices(graph, options) for graph in graphs or []]
    words = [name, "--", str(family.pop("what"))]
    return call(words, {**family, "graphs": "-" if held else None}, None, options, held)


def sequence(
    what: str | int,
    *,
    boards: str | None = None,
    graphs: Iterable[Graph] | None = None,
    first: int | None = None,
    terms: int | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> dict[int, int]:
    """The `"tours"`, the `"total"` or the walks of one length, on a family of boards or a list of graphs.

    `what` may also be the `"walks"`, `"distances"` or `"polygons"` of an endless board, by steps; or a catalogued entry.
    Without `terms`, it goes on until `time_limit`, or until a term is
    out of reach. With `out`, the work is saved in that folder.

    >>> sequence("tours", boards="3xn", terms=4)
    {1: 0, 2: 0, 3: 0, 4: 16}
    >>> sequence("walks", lattice="cubic", terms=4)
    {0: 1, 1: 6, 2: 30, 3: 150}
    """
    family = {"what": what, "boards": boards, "first": first, "terms": terms, "out": out}
    return {n: int(digits, 16) for n, digits in _on_family("sequence", family, graphs, options)}


@dataclass(frozen=True)
class Recurrence:
    """a(n) = coefficients[0] a(n-1) + coefficients[1] a(n-2) + ..., from n = `first` on."""

    coefficients: list[int]
    first: int
    proved: bool
    formula: str
    generating_function: str

    @property
    def order(self) -> int:
        return len(self.coefficients)


def recurrence(
    what: str | int,
    *,
    boards: str | None = None,
    graphs: Iterable[Graph] | None = None,
    first: int | None = None,
    terms: int | None = None,
    **options: Unpack[Options],
) -> Recurrence:
    """The shortest linear recurrence of a `sequence`.

    >>> found = recurrence("tours", boards="4xn", piece="wazir", closed=True, undirected=True)
    >>> found.coefficients, found.proved
    ([2, 2, -2, 1], True)
    """
    family = {"what": what, "boards": boards, "first": first, "terms": terms}
    found, formula = _on_family("recurrence", family, graphs, options)
    coefficients = [int(digits) for digits in found["coefficients"]]
    return Recurrence(coefficients, found["first"], found["proved"], formula, found["generating_function"])


class Walks(list[list[Hashable]]):
    """A list of walks. Those on a board show as a picture in a notebook, and `svg` is that picture."""

    svg: str | None = None

    def _repr_svg_(self) -> str | None:
        return self.svg


def walks(
    n: int,
    board: Board | Graph | None = None,
    *,
    limit: int = 10,
    random: bool = False,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Walks:
    """Up to `limit` walks of `n` squares: the first ones or, if `random`, exactly uniform ones.

    >>> walks(3, board=(3, 3), start="a1", end="c1")
    [['a1', 'b3', 'c1']]
    """
    if seed is not None and not random:
        raise ValueError("a seed is for random=True")
    arguments = {
        "n": n,
        "limit": limit,
        "seed": secrets.randbits(64) if random and seed is None else seed,
    }
    graphs, found = _on_board_or_graph("walks", arguments, board, options)
    listed = Walks([graphs[0].by_name[name] for name in walk] if graphs else walk for walk in found["walks"])
    listed.svg = found["svg"]
    return listed
