from collections.abc import Callable, Sequence

VERSION: str

class LimitError(RuntimeError): ...
class Stopped(RuntimeError): ...

def call(
    arguments: list[str],
    graphs: Sequence[object],
    drawing: str | None,
    progress: Callable[[float, str], object],
    warn: Callable[[str], object],
) -> str: ...
def command(arguments: list[str]) -> int: ...
