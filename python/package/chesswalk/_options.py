"""From Python's values to the JSON that the native half reads, and the call itself."""

from __future__ import annotations

import json
import operator
import os
import re
import sys
import time
import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypedDict

from . import _native
from ._graphs import Graph, Vertices

Board = int | tuple[int, int] | str

PROGRESS_AFTER_SECONDS = 1


class Options(TypedDict, total=False):
    """The keywords that every counting function takes. They follow the command's options."""

    piece: str
    moves: str | Iterable[tuple[int, int]]
    start: Hashable
    end: Hashable
    closed: bool
    undirected: bool
    map: str
    squares: str
    holes: str
    colour: str
    wrap: str
    graph: Graph
    directed: bool
    engine: str
    double_check: bool
    threads: int
    memory: int | str
    time_limit: float | str
    progress: bool


def size(board: Any) -> int | str:
    """A column K, or sides as `8x8`."""
    if isinstance(board, str):
        return board
    return "x".join(str(operator.index(side)) for side in board) if isinstance(board, Iterable) else whole(board)


def whole(number: Any) -> int:
    value = operator.index(number)
    if not 0 < value <= 10**18:
        raise ValueError("expected a whole number, 1 or more" if value < 1 else f"the limit is {10**18}")
    return value


def encode(board: Board | None, options: Mapping[str, Any], graphs: list[Vertices]) -> dict[str, Any]:
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"unexpected keyword {min(unknown)!r}")
    encoded = {key: value for key, value in options.items() if value is not None}
    for key in ["graph", "directed", "progress", *(["start", "end"] if graphs else [])]:
        encoded.pop(key, None)
    encoded["graphs"] = [graph.json for graph in graphs]
    if isinstance(board, str) and not re.fullmatch(r"\s*\d+\s*[xX×]\s*\d+\s*", board):
        encoded["map"] = board
    elif board is not None:
        encoded["board"] = size(board)
    for key in {"start", "end"} & set(encoded):
        if isinstance(encoded[key], tuple):
            encoded[key] = ",".join(map(str, encoded[key]))
    if not isinstance(encoded.get("moves", ""), str):
        encoded["moves"] = " ".join(f"{dx},{dy}" for dx, dy in encoded["moves"])
    if "memory" in encoded:
        encoded["memory"] = str(encoded["memory"])
    if not isinstance(encoded.get("time_limit", ""), str):
        encoded["time_limit"] = f"{round(1000 * encoded['time_limit'])}ms"
    return encoded


class Progress:
    """One line that rewrites itself, once the work has gone on for a while."""

    def __init__(self, wanted: bool | None) -> None:
        in_view = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.is_wanted = in_view if wanted is None else wanted
        self.started = time.monotonic()
        self.line = ""

    def __call__(self, fraction: float, time_left: str) -> None:
        if self.is_wanted and time.monotonic() - self.started > PROGRESS_AFTER_SECONDS:
            self.show(f"{fraction:.0%} done, about {time_left} left")

    def show(self, line: str) -> None:
        if line != self.line:
            print("\r" + line.ljust(len(self.line)), end="" if line else "\r", file=sys.stderr, flush=True)
            self.line = line


def plain(value: Any) -> Any:
    """What JSON has no form for: paths, and integers of other libraries."""
    return os.fspath(value) if isinstance(value, os.PathLike) else operator.index(value)


def call(
    name: str,
    arguments: Mapping[str, Any],
    board: Board | None,
    options: Mapping[str, Any],
    graphs: list[Vertices] | None = None,
) -> Any:
    if graphs is None:
        graphs = [] if options.get("graph") is None else [Vertices(options["graph"], options)]
    request = json.dumps({"call": {name: arguments}, "options": encode(board, options, graphs)}, default=plain)
    progress = Progress(options.get("progress"))
    try:
        return json.loads(_native.call(request, progress, lambda warning: warnings.warn(warning, stacklevel=4)))
    finally:
        progress.show("")
