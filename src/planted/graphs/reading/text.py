"""A file as text, unzipped and decoded."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from planted.errors import InputError
from planted.graphs.reading.options import Options

HEAD = 1 << 16  # the characters from which a file's format and layout are told


@contextmanager
def opened(path: Path, options: Options) -> Iterator[TextIO]:
    encoding = options.encoding or "utf-8-sig"
    try:
        with (
            gzip.open(path, "rt", encoding=encoding) if zipped(path) else path.open(encoding=encoding) as file
        ):
            yield file
    except UnicodeError:
        raise InputError(
            f"it is not text in {options.encoding or 'UTF-8'}; set encoding (cp1252 or utf-16, for example)"
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error)) from None


def zipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def text_size(path: Path) -> int:
    """The bytes of text. For a gzipped file that is a lower bound, since it records them modulo 2³²."""
    size = path.stat().st_size
    if not zipped(path) or size < 4:
        return size
    with path.open("rb") as file:
        file.seek(-4, os.SEEK_END)
        return max(size, int.from_bytes(file.read(), "little"))
