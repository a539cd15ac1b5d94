"""Load chesswalk's table in pandas with no count rounded.

Run as `load_table.py TABLE.csv TABLE.json`, it checks both loaders against the text.
"""

import sys
from pathlib import Path

import pandas as pd


def exact(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn the counts from text into Python integers, which have any size."""
    counts = pd.Series([int(text) for text in frame["count"]], dtype=object)
    return frame.assign(count=counts)


def from_csv(path: str) -> pd.DataFrame:
    return exact(pd.read_csv(path, dtype={"count": str}))


def from_json(path: str) -> pd.DataFrame:
    return exact(pd.read_json(path, dtype=False))


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text().splitlines()[1:]
    expected = [int(line.rsplit(",", 1)[1]) for line in lines]
    for table in from_csv(sys.argv[1]), from_json(sys.argv[2]):
        if list(table["count"]) != expected:
            sys.exit("a count was changed in loading")
    print(f"{len(expected)} counts loaded exactly, the largest {max(expected)}")
