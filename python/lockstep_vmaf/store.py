"""The folder of a batch's results: a Parquet file of frames for each pair, and one of all pooled scores."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from . import Error, Result
from .manifest import Pair

FORMAT_VERSION = b"1"
_VERSION_KEY = b"lockstep.format"
_OUTCOME_KEY = b"lockstep.outcome"
_ROW_KEY = b"lockstep.row"  # names the row of the master playlist that a variant came from
_STATISTICS = ("mean", "harmonic_mean", "min", "max", "p1", "p5", "p50", "p95", "p99")
_FINDING = pa.struct(
    [
        ("code", pa.string()),
        ("video", pa.string()),
        ("first_frame", pa.int64()),
        ("frames", pa.int64()),
        ("start", pa.float64()),
        ("end", pa.float64()),
        ("fields", pa.string()),  # JSON, since each code has its own
        ("message", pa.string()),
    ]
)


@dataclass(frozen=True)
class Outcome:
    """What became of a pair."""

    error: str | None = None
    fingerprint: str | None = None  # of all that decided the scores
    frames: int | None = None
    scores: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    findings: list[dict[str, Any]] = field(default_factory=list)
    conditions: dict[str, str] = field(default_factory=dict)


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.pooled_path = self.folder / "pooled.parquet"
        (self.folder / "frames").mkdir(parents=True, exist_ok=True)
        if self.pooled_path.exists() and _VERSION_KEY not in _metadata(self.pooled_path):
            raise Error(f'"{self.pooled_path}" is not from a batch; remove it, or choose another folder')

    def find(self, pair: Pair, fingerprint: str) -> Outcome | None:
        """The outcome of an earlier run, unless it is out of date or unreadable."""
        recorded = _metadata(self.folder / _frames_name(pair)).get(_OUTCOME_KEY)
        outcome = Outcome(**json.loads(recorded)) if recorded else None
        return outcome if outcome and outcome.fingerprint == fingerprint else None

    def save(self, pair: Pair, row: Pair, fingerprint: str, result: Result) -> Outcome:
        """The outcome lies in the frames' footer, so one rename finishes the pair."""
        count = len(result.frame_numbers)
        scores = {f"{name}_{which}": result.statistic(name, which) for name in result.frames for which in _STATISTICS}
        findings = [asdict(each) | {"fields": json.dumps(each.fields), "message": _text(each.message)} for each in result.findings]
        outcome = Outcome(None, fingerprint, count, scores | result.aggregates, result.notes, result.warnings, findings, result.conditions)
        columns = {name: pa.repeat(_text(path), count).dictionary_encode() for name, path in pair._asdict().items()}
        table = pa.table(
            {
                **columns,
                "frame": pa.array(result.frame_numbers, pa.int64()),
                "time": pa.nulls(count, pa.float64()) if result.times is None else pa.array(result.times),
                **{name: pa.array(values) for name, values in result.frames.items()},
            }
        )
        metadata = {_OUTCOME_KEY: json.dumps(asdict(outcome)).encode(), _ROW_KEY: _frames_name(row).encode()}
        _write(table, self.folder / _frames_name(pair), metadata)
        return outcome

    def forget(self, pair: Pair) -> None:
        """Whoever reads the frames as one table must not find old scores of a pair that has none now."""
        (self.folder / _frames_name(pair)).unlink(missing_ok=True)

    def forget_variants(self, rows: Iterable[Pair], keep: Iterable[Pair]) -> None:
        """Removes the pairs that these rows stood for earlier, such as a variant that a playlist no longer names."""
        names = {_frames_name(row) for row in rows}
        if not names:
            return
        kept = set(map(_frames_name, keep))
        for path in self.folder.glob("frames/*.parquet"):
            name = f"frames/{path.name}"
            if name not in kept and _metadata(path).get(_ROW_KEY, name.encode()).decode() in names:
                path.unlink()

    def save_pooled(self, outcomes: dict[Pair, Outcome]) -> pa.Table:
        def texts(values: Iterable[object]) -> "pa.StringArray":
            return pa.array([None if value is None else _text(value) for value in values], pa.string())

        rows = outcomes.values()
        names = dict.fromkeys(name for row in rows for name in row.scores)
        conditioned = dict.fromkeys(name for row in rows for name in row.conditions)
        table = pa.table(
            {
                "reference": texts(pair.reference for pair in outcomes),
                "distorted": texts(pair.distorted for pair in outcomes),
                "error": texts(row.error for row in rows),
                "frames": pa.array([row.frames for row in rows], pa.int64()),
                "frames_file": texts(None if row.error else _frames_name(pair) for pair, row in outcomes.items()),
                "notes": pa.array([list(map(_text, row.notes)) for row in rows], pa.list_(pa.string())),
                "warnings": pa.array([list(map(_text, row.warnings)) for row in rows], pa.list_(pa.string())),
                "findings": pa.array([row.findings for row in rows], pa.list_(_FINDING)),
                **{name: pa.array([row.scores.get(name) for row in rows], pa.float64()) for name in names},
                **{f"{name}_conditions": texts(row.conditions.get(name) for row in rows) for name in conditioned},
            }
        )
        _write(table, self.pooled_path, {})
        return table


def _text(value: object) -> str:
    """Parquet's text is UTF-8, which a folder's name need not be."""
    return str(value).encode(errors="backslashreplace").decode()


def _frames_name(pair: Pair) -> str:
    digest = hashlib.sha256(json.dumps(list(map(str, pair))).encode()).hexdigest()
    return f"frames/{digest[:32]}.parquet"


def _metadata(path: Path) -> dict[bytes, bytes]:
    """Empty unless the file is ours."""
    try:
        with path.open("rb") as file:
            metadata = pq.read_schema(file).metadata or {}
    except (OSError, pa.ArrowInvalid):
        return {}
    if _VERSION_KEY not in metadata:
        return {}
    if metadata[_VERSION_KEY] != FORMAT_VERSION:
        raise Error(f'"{path}" has another version of the format of results; choose another folder')
    return metadata


def _write(table: pa.Table, path: Path, metadata: dict[bytes, bytes]) -> None:
    hidden = path.with_name(f".{uuid.uuid4().hex}")  # readers of the folder pass over it
    try:
        with hidden.open("xb") as file:
            pq.write_table(table.replace_schema_metadata({_VERSION_KEY: FORMAT_VERSION, **metadata}), file)
            file.flush()
            os.fsync(file.fileno())
        hidden.replace(path)
    finally:
        hidden.unlink(missing_ok=True)
