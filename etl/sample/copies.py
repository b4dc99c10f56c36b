"""Knowing the sample in another folder, even once it has been reformatted or edited."""

from functools import cache
from pathlib import Path
from typing import Any

from etl.uex.envelope import records_in
from etl.uex.source import RefusedError, Request, SourceError

LARGEST_GROWTH = 8  # Indented and saved as UTF-16, a file grows less. A real one is not read twice.


def is_copy(folder: Path, sample: Path) -> bool:
    """Return whether the folder is a copy of the sample. Raise `RefusedError` if only part is."""
    present = (path.name for path in sorted(folder.glob("*.json")) if path.is_file())
    names = [name for name in present if (sample / name).is_file()]
    copied = [name for name in names if has_same_records(folder / name, sample / name)]
    if copied and len(copied) <= len(names) / 2:
        raise RefusedError(
            f"{folder} mixes other data with the sample's invented {', '.join(copied)}. "
            "Move those files out, then sync again."
        )
    return bool(copied)


def has_same_records(path: Path, original: Path) -> bool:
    if path.stat().st_size > original.stat().st_size * LARGEST_GROWTH:
        return False
    invented = invented_fingerprints(original)
    return len(invented & fingerprints_in(path)) > max(1, len(invented) / 2)


@cache
def invented_fingerprints(original: Path) -> set[str]:
    return fingerprints_in(original)


def fingerprints_in(path: Path) -> set[str]:
    try:
        records = records_in(path.read_bytes(), Request(path.stem))
    except (OSError, SourceError):
        return set()  # Its step will say what is wrong with it.
    return {fingerprint_of(record) for record in records if isinstance(record, dict)}


def fingerprint_of(record: dict[str, Any]) -> str:
    """Return a record's id and name or, with no name, all but the date that the sample moves."""
    keys = {"id", "name"} if "name" in record else record.keys() - {"date_modified"}
    return " ".join(f"{key}={record.get(key)}" for key in sorted(keys))
