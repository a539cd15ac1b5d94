"""Counts, sequences and single walks."""

from __future__ import annotations

import os
import secrets
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._graphs import Graph, Vertices
from ._options import Board, Options, call

if TYPE_CHECKING:
    from typing_extensions import Unpack


def count(n: int, board: Board | None = None, **options: Unpack[Options]) -> int:
    """The walks of `n` squares.

    >>> count(4, board="...\\n...\\n...\\nx.x")
    32
    """
    return int(call(["count"], {"n": n}, board, options)[0], 16)


def tours(board: Board | None = None, **options: Unpack[Options]) -> int:
    """The walks through every square.

    >>> tours(board=(6, 6), closed=True, undirected=True)
    9862
    >>> tours(graph=[("a", "b"), ("b", "c")])
    2
    """
    return int(call(["tours"], {}, board, options)[0], 16)


def total(board: Board | None = None, *, max_n: int | None = None, **options: Unpack[Options]) -> int:
    """The walks of two or more squares, and at most `max_n`.

    >>> total(board=(3, 3), piece="wazir", start="a1", end="opposite")
    12
    """
    return int(call(["total"], {"max_n": max_n}, board, options)[0], 16)


def column(board: Board | None = None, *, max_n: int | None = None, **options: Unpack[Options]) -> dict[int, int]:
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

    `what` may also be a catalogued entry. Without `terms`, it goes on until `time_limit`, or until a term is
    out of reach. With `out`, the work is saved in that folder.

    >>> sequence("tours", boards="3xn", terms=4)
    {1: 0, 2: 0, 3: 0, 4: 16}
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
    found = _on_family("recurrence", {"what": what, "boards": boards, "first": first, "terms": terms}, graphs, options)
    return Recurrence(**{**found, "coefficients": [int(digits, 16) for digits in found["coefficients"]]})


class Walks(list[list[Hashable]]):
    """A list of walks. Those on a board show as a picture in a notebook, and `svg` is that picture."""

    svg: str | None = None

    def _repr_svg_(self) -> str | None:
        return self.svg


def walks(
    n: int,
    board: Board | None = None,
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
    graphs = [] if options.get("graph") is None else [Vertices(options["graph"], options)]
    arguments = {
        "n": n,
        "limit": limit,
        "seed": secrets.randbits(64) if random and seed is None else seed,
    }
    found = call(["walks"], arguments, board, options, graphs)
    listed = Walks([graphs[0].by_name[name] for name in walk] if graphs else walk for walk in found["walks"])
    listed.svg = found["svg"]
    return listed
