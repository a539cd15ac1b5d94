"""From Python's values to the command's options, which the native half reads, and the call itself."""

from __future__ import annotations

import json
import operator
import os
import re
import reprlib
import sys
import time
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any, TypedDict, cast

from . import _native
from ._graphs import Graph, Vertices

Board = int | tuple[int, ...] | str

PROGRESS_AFTER_SECONDS = 1
SWITCHES = {"closed", "undirected", "double_check", "extend", "resume"}


class Options(TypedDict, total=False):
    """The keywords that every counting function takes. They follow the command's options."""

    piece: str
    moves: str | Iterable[tuple[int, ...]]
    dimensions: int
    lattice: str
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
    device: str
    device_memory: int | str
    time_limit: float | str
    progress: bool


def text(value: Any) -> str:
    """A number, a word or a path, or a board as `8x8`."""
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    return "x".join(map(text, value)) if isinstance(value, Iterable) else str(operator.index(value))


def spell(keyword: str, value: Any) -> str:
    """A keyword as the command's option. An error names the keyword."""
    flag = "--" + keyword.replace("_", "-")
    if keyword in SWITCHES:
        return flag
    try:
        if keyword in {"start", "end"} and isinstance(value, tuple):
            value = ",".join(map(text, value))
        elif keyword == "moves" and not isinstance(value, str):
            value = " ".join(",".join(map(text, move)) for move in value)
        elif keyword in {"time_limit", "memory", "device_memory"}:
            value = str(value)
        return f"{flag}={text(value)}"
    except TypeError as error:
        raise TypeError(f"{keyword} cannot be {reprlib.repr(value)}: {error}") from None


def with_graph(board: Board | Graph | None, options: Mapping[str, Any]) -> tuple[Board | None, Mapping[str, Any]]:
    """The board and the options, with a graph that was given in the board's place among the options."""
    is_sides = isinstance(board, Sequence) or getattr(board, "ndim", None) == 1
    if not isinstance(board, Iterable) or isinstance(board, str):
        return board, options
    if is_sides and all(isinstance(side, Number) for side in board) and list(board):
        return cast(Board, tuple(board)), options
    if options.get("graph") is not None:
        raise ValueError("there are two graphs: one in place of board, and one as graph")
    return None, {**options, "graph": board}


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


def call(
    words: list[str],
    arguments: Mapping[str, Any],
    board: Board | Graph | None,
    options: Mapping[str, Any],
    graphs: list[Vertices] | None = None,
) -> Any:
    """`words` are the call's name and what follows it. A file's name of `-` stands for what is held in memory."""
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"unexpected keyword {min(unknown)!r}")
    board, options = with_graph(board, options)
    keywords = {**arguments, **options}
    if graphs is None:
        graphs = [] if options.get("graph") is None else [Vertices(options["graph"], options)]
    if isinstance(board, str) and not re.fullmatch(r"\s*\d+\s*([xX×]\s*\d+\s*)+", board):
        keywords["map"] = board
    elif board is not None:
        words = [*words, "--", spell("board", board).removeprefix("--board=")]
    drawing = keywords.get("map")
    if not isinstance(drawing, str | None):
        raise TypeError(f"map cannot be {reprlib.repr(drawing)}: it is a drawing, as a string")
    if isinstance(options.get("moves"), Iterable) and not isinstance(options["moves"], str):
        keywords["moves"] = moves = list(options["moves"])
        sizes = {len(move) for move in moves if isinstance(move, Sequence)}
        if len(sizes) == 1 and sizes != {2} and keywords.get("dimensions") is None:
            keywords["dimensions"] = sizes.pop()
    for keyword in {"map", "graph"} & {keyword for keyword, value in keywords.items() if value is not None}:
        keywords[keyword] = "-"
    for keyword in ["directed", "progress", *(["start", "end"] if graphs else [])]:
        keywords.pop(keyword, None)
    given = [spell(key, value) for key, value in keywords.items() if (value if key in SWITCHES else value is not None)]
    progress = Progress(options.get("progress"))
    try:
        arguments_given = [words[0], *given, *words[1:]]
        return json.loads(
            _native.call(arguments_given, graphs, drawing, progress, lambda w: warnings.warn(w, stacklevel=4))
        )
    finally:
        progress.show("")
