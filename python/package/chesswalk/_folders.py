"""Work that is saved: planning it, running it, and reading its folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._options import Board, Options, call, text

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

COUNT_COLUMNS = {"count", "tours", "total", "walks", "distances", "polygons", *"abcdefg"}


class Work(Options, total=False):
    """What a folder is to hold, besides the keywords of any count. A list may also be one item."""

    rows: int | Iterable[int]
    columns: Board | Iterable[Board]
    boards: Board | Iterable[Board]
    tours: Board | Iterable[Board]
    totals: Board | Iterable[Board]
    antidiagonals: int
    max_n: int
    max_k: int
    extend: bool
    resume: bool
    shard: str


def _work(name: str, out: str | os.PathLike[str] | None, keywords: Mapping[str, Any]) -> Any:
    work = {
        key: value for key, value in keywords.items() if key in Work.__annotations__.keys() - Options.__annotations__
    }
    options = {key: value for key, value in keywords.items() if key not in work}
    for key in {"rows", "columns", "boards", "tours", "totals"} & set(work):
        is_one = not isinstance(work[key], Iterable) or (key != "rows" and isinstance(work[key], str | tuple))
        work[key] = ",".join(map(text, [work[key]] if is_one else work[key])) or None
    return call([name], {**work, "out": out}, None, options)


def plan(out: str | os.PathLike[str] | None = None, **work: Unpack[Work]) -> dict[str, Any]:
    """The jobs that `run` would do, with their time and memory, as `chesswalk plan --format json` gives them.

    >>> [job["job"] for job in plan(rows=range(15, 17))["jobs"]]
    ['row 15', 'row 16']
    """
    forecast: dict[str, Any] = _work("plan", out, work)
    return forecast


def run(out: str | os.PathLike[str], **work: Unpack[Work]) -> str:
    """Fills a results folder, and says what it then holds. After any interruption the same call carries on.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     run(folder, rows=range(1, 9)).endswith("240 cells and 8 whole rows for the knight")
    ...     read(folder)["count"].iloc[-1]
    True
    583198208
    """
    return str(_work("run", out, work))


def read(folder: str | os.PathLike[str], file: str | None = None) -> pandas.DataFrame:
    """One of a folder's files, such as `"table"` or `"tours"`; by default, the first that has anything.

    The counts are Python integers, so no digit is lost.
    """
    import pandas

    found = call(["read", text(folder), *([file] if file else [])], {}, None, {})
    rows = [[int(field[0], 16) if isinstance(field, list) else field for field in row] for row in found["rows"]]
    columns = {
        name: pandas.Series([row[at] for row in rows], dtype=object if name in COUNT_COLUMNS else None)
        for at, name in enumerate(found["columns"])
    }
    return pandas.DataFrame(columns)
