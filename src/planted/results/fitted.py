"""The folder that a fit is saved in. fit.json has the digests of the other files, so we know what is ours."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from planted.errors import InputError
from planted.files import replacing

RECORD, FILES = "fit.json", ("communities.csv", "report.html", "study.yaml")
MARK = {"written_by": "planted fit"}
# What a spreadsheet would run. A plain number is safe, and a name that has the guard already gets another.
FORMULA = r"(?!-?[0-9]+(?:\.[0-9]+)?\Z)'*\s*[=+\-@]"


def check_folder(folder: Path) -> None:
    """Refuse a folder in which saving a fit would replace something that no fit wrote."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"cannot write to {folder}: {nearest} is not a folder")
    digests = _digests(folder / RECORD)
    for path in (folder / name for name in (RECORD, *FILES)):
        if path.is_symlink() or path.exists():
            ours = digests is not None and not path.is_symlink() and path.is_file()
            if not ours or (
                path.name != RECORD and _digest(path.read_bytes()) != (digests or {}).get(path.name)
            ):
                raise InputError(
                    f"{path} was edited, or is not from planted fit: move it, or choose another folder"
                )


def write_fit(
    folder: Path, summary: Mapping[str, Any], table: pd.DataFrame, page: str, study: str | None
) -> list[Path]:
    """Each file takes its place only once all are written."""
    check_folder(folder)
    guard = re.compile(FORMULA).match
    names = ["'" + name if guard(name) else name for name in map(str, table["vertex"])]
    listed = table.assign(vertex=names).to_csv(index=False, float_format="%.6g")
    contents = {name: text.encode() for name, text in zip(FILES, (listed, page, study), strict=True) if text}
    record = {**MARK, **summary, "files": {name: _digest(content) for name, content in contents.items()}}
    contents[RECORD] = (json.dumps(record, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()
    with ExitStack() as stack:
        for name, content in contents.items():
            stack.enter_context(replacing(folder / name)).write_bytes(content)
        for name in set(FILES) - set(contents):  # an earlier fit's, which would pass for this one's
            (folder / name).unlink(missing_ok=True)
    return [folder / name for name in sorted(contents)]


def _digests(record: Path) -> dict[str, str] | None:
    """None unless a fit wrote this file."""
    try:
        found = json.loads(record.read_bytes())
        return dict(found["files"]) if MARK.items() <= found.items() else None
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
