"""Exact counts of self-avoiding walks, of chess pieces and on any graph.

>>> import chesswalk as cw
>>> cw.count(12, board=(8, 8))
1265186112

A board is its sides, a column K of the table, a drawn map, or a graph. The other keywords follow the
command's options; `Options` lists them. Bad input raises `ValueError`, and a job past a limit `LimitError`.
"""

import os as _os

from . import _native
from ._counts import (
    Estimate,
    Recurrence,
    Walks,
    column,
    count,
    estimate,
    recurrence,
    row,
    sequence,
    total,
    tours,
    walks,
)
from ._folders import plan, read, run
from ._native import LimitError, Stopped
from ._options import Options

# Where there is no desktop, Mesa's layer that orders the adapters complains of that on stderr.
if "XDG_RUNTIME_DIR" not in _os.environ:
    _os.environ.setdefault("NODEVICE_SELECT", "1")

__version__ = _native.VERSION
__all__ = [
    "Estimate",
    "LimitError",
    "Options",
    "Recurrence",
    "Stopped",
    "Walks",
    "column",
    "count",
    "estimate",
    "plan",
    "read",
    "recurrence",
    "row",
    "run",
    "sequence",
    "total",
    "tours",
    "walks",
]
