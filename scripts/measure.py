"""Running one command for a benchmark: its output, wall time and peak memory."""

import os
import resource
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BINARY = os.environ.get("CHESSWALK", str(Path(__file__).parents[1] / "target/release/chesswalk"))


@dataclass
class Measured:
    """`output` is None unless the command succeeded within its time."""

    output: str | None
    seconds: float
    peak_bytes: int


def measure(command: list[str], limit: float, address_space: int | None = None) -> Measured:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        if address_space is not None:
            resource.prlimit(process.pid, resource.RLIMIT_AS, (address_space, address_space))
        # Popen's own waiting would discard the peak memory.
        ending = os.pidfd_open(process.pid)
        has_ended, _, _ = select.select([ending], [], [], limit)
        os.close(ending)
        if not has_ended:
            os.kill(process.pid, signal.SIGKILL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = status
        output.seek(0)
        return Measured(output.read().decode() if status == 0 else None, seconds, 1024 * usage.ru_maxrss)
