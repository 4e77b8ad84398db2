"""The files that a command writes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fieldfare.errors import InputError


def check_outputs(outputs: Iterable[tuple[Path | None, str]], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a path that belies its ending or would replace a file."""
    taken = {path.resolve() for path in inputs}
    for path, ending in outputs:
        if path is None:
            continue
        if path.resolve() in taken:
            raise InputError(f"{path.name}: the output would replace another of the files.")
        if path.is_dir() or path.suffix.lower() not in ("", ending):
            raise InputError(f"{path.name}: the output must be a file that ends in {ending}.")
        taken.add(path.resolve())


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".making-") as folder:
        yield (draft := Path(folder, path.name))
        draft.replace(path)
