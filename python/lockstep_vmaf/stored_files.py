"""Reads and writes single files of a batch's folder."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO, Self

import pyarrow as pa
import pyarrow.parquet as pq

from . import Error, fingerprint
from .manifest import Pair
from .outcome import Outcome

FORMAT = 2
# Every file in frames/ starts with these columns.
FRAME_KEYS = ("reference", "distorted", "frame", "time")
_NAME_DIGITS = 32  # A file is named by this many hexadecimal digits of its pair's digest.
_FORMAT_KEY = b"lockstep.format"
_OUTCOME_KEY = b"lockstep.outcome"
_ROW_KEY = b"lockstep.row"
_COLUMNS_KEY = b"lockstep.columns"


@dataclass(frozen=True)
class FramesFile:
    """Holds the footer of a file in frames/. The outcome is stored there so that a single rename finishes a pair."""

    name: str  # This is relative to the batch's folder.
    outcome: Outcome
    row: str  # This names the manifest's pair, which for a variant is that of its master playlist.
    columns: dict[str, str]  # This maps each score's name in logs to its column.
    all_columns: frozenset[str] = frozenset()  # These include the empty ones, which only other files fill.
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path, name: str) -> Self | None:
        """Returns None unless the file is readable and a batch wrote it."""
        schema = _schema(folder / name)
        metadata = schema.metadata or {}
        if _OUTCOME_KEY not in metadata:
            return None
        outcome = Outcome(**json.loads(metadata[_OUTCOME_KEY]))
        row = metadata.get(_ROW_KEY, f"frames/{Path(name).name}".encode()).decode()
        if _COLUMNS_KEY in metadata:
            columns = json.loads(metadata[_COLUMNS_KEY])
        else:
            columns = {column: column for column in schema.names if column not in FRAME_KEYS}
        return cls(name, outcome, row, columns, frozenset(schema.names), int(metadata[_FORMAT_KEY]))

    def read_frames(self, folder: Path) -> pa.Table:
        """Returns the pair's own columns, under their names in logs."""
        table = read_table(folder / self.name)
        return table.select([*FRAME_KEYS, *self.columns.values()]).rename_columns([*FRAME_KEYS, *self.columns])

    def write(self, folder: Path, table: pa.Table) -> None:
        footer = {
            _OUTCOME_KEY: json.dumps(asdict(self.outcome)),
            _ROW_KEY: self.row,
            _COLUMNS_KEY: json.dumps(self.columns),
        }
        write_table(folder / self.name, table, {key: value.encode() for key, value in footer.items()})


def frames_name(pair: Pair, number: int = 1) -> str:
    """A pair that is scored in several ways has a file for each."""
    return (
        f"frames/{fingerprint.digest(list(map(str, pair)))[:_NAME_DIGITS]}{f'-{number}' if number > 1 else ''}.parquet"
    )


def first_name(name: str) -> str:
    """Returns the name of the first file of the same pair."""
    return f"frames/{Path(name).name[:_NAME_DIGITS]}.parquet"


def format_of(path: Path) -> int | None:
    """Returns None unless the file is readable and a batch wrote it."""
    found = (_schema(path).metadata or {}).get(_FORMAT_KEY)
    return None if found is None else int(found)


def _schema(path: Path) -> pa.Schema:
    try:
        with path.open("rb") as file:
            schema = pq.read_schema(file)
    except (OSError, pa.ArrowInvalid):
        return pa.schema([])
    if (schema.metadata or {}).get(_FORMAT_KEY, b"1") not in (b"1", b"%d" % FORMAT):
        raise Error(f'"{path}" has another version of the format of results; choose another folder')
    return schema


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with path.open("rb") as file:
            return pq.ParquetFile(file).read(columns)
    except (OSError, pa.ArrowInvalid) as error:
        raise Error(f'cannot read "{path}" ({error}); remove it, and run the batch again') from None


def write_table(path: Path, table: pa.Table, metadata: dict[bytes, bytes]) -> None:
    with replacing(path) as file:
        pq.write_table(table.replace_schema_metadata({_FORMAT_KEY: b"%d" % FORMAT, **metadata}), file)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Opens a file that replaces `path` atomically, so that it appears whole or not at all."""
    hidden = path.with_name(f".{uuid.uuid4().hex}")  # Readers of the folder pass over it.
    try:
        with hidden.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        hidden.replace(path)
    finally:
        hidden.unlink(missing_ok=True)
