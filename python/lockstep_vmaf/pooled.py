"""Writes a batch's results for each row: pooled.parquet, and the summaries that `vmaf compare` reads."""

import json
import logging
import math
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from . import _native
from .manifest import Pair, Row
from .outcome import Outcome, text
from .settings import Model
from .stored_files import FramesFile, replacing, write_table

_log = logging.getLogger(__name__)

_SUMMARY_SCHEMA = 1
_FINDING = pa.struct(
    [
        ("code", pa.string()),
        ("video", pa.string()),
        ("first_frame", pa.int64()),
        ("frames", pa.int64()),
        ("start", pa.float64()),
        ("end", pa.float64()),
        ("fields", pa.string()),  # This is JSON, since each code has its own fields.
        ("message", pa.string()),
    ]
)


class Entry(NamedTuple):
    """A row of the results. A master playlist's row in the manifest gives one for each variant, with the variant's pair."""

    row: Row
    outcome: Outcome
    file: FramesFile | None


def save_pooled(path: Path, entries: list[Entry], own_columns: list[str]) -> pa.Table:
    pairs = {name: _texts(getattr(entry.row.pair, name) for entry in entries) for name in Pair._fields}
    results = _results(entries)
    names = _distinct_names(own_columns, taken=[*pairs, *results])
    own = {name: _texts(entry.row.cells[index] for entry in entries) for index, name in enumerate(names)}
    table = pa.table(pairs | own | results)
    write_table(path, table, {})
    with replacing(Path(_native.summaries_file(path))) as file:
        file.write(b'{"schema": %d, "batch": [' % _SUMMARY_SCHEMA)
        for index, entry in enumerate(entries):
            file.write((b",\n" if index else b"\n") + json.dumps(_summary(entry, names)).encode())
        file.write(b"\n]}\n")
    return table


def _texts(values: Iterable[object]) -> "pa.Array[Any]":
    return pa.array([None if value is None else text(value) for value in values], pa.string())


def _label(model: Model | None) -> str | None:
    return None if model is None or not model["source"] else ":".join([model["source"], *model["adjustments"]])


def _results(entries: list[Entry]) -> dict[str, "pa.Array[Any]"]:
    outcomes = [entry.outcome for entry in entries]

    def members(kind: pa.DataType, *names: str) -> dict[str, "pa.Array[Any]"]:
        return {name: pa.array([getattr(outcome, name) for outcome in outcomes], kind) for name in names}

    def keys(member: str) -> Iterable[str]:
        return dict.fromkeys(name for outcome in outcomes for name in getattr(outcome, member))

    main_scores = [(entry, next(iter(entry.outcome.models), "")) for entry in entries]
    return {
        "model": _texts(
            _label(entry.outcome.models.get(score)) or entry.row.model or None for entry, score in main_scores
        ),
        "flags": _texts(entry.row.flags or None for entry in entries),
        "error": _texts(outcome.error for outcome in outcomes),
        **members(pa.string(), "version", "codec"),
        **members(pa.int64(), "width", "height", "scored_width", "scored_height"),
        **members(pa.float64(), "bitrate"),
        **members(pa.int64(), "frames"),
        "frames_file": _texts(entry.file and entry.file.name for entry in entries),
        "frames_column": _texts(entry.file and entry.file.columns.get(score) for entry, score in main_scores),
        "notes": pa.array([list(map(text, outcome.notes)) for outcome in outcomes], pa.list_(pa.string())),
        "warnings": pa.array([list(map(text, outcome.warnings)) for outcome in outcomes], pa.list_(pa.string())),
        **members(pa.list_(_FINDING), "findings"),
        **{name: pa.array([outcome.scores.get(name) for outcome in outcomes], pa.float64()) for name in keys("scores")},
        **{
            f"{name}_model": _texts(_label(outcome.models.get(name)) for outcome in outcomes) for name in keys("models")
        },
        **{
            f"{name}_conditions": _texts(outcome.conditions.get(name) for outcome in outcomes)
            for name in keys("conditions")
        },
    }


def _distinct_names(columns: list[str], taken: list[str]) -> list[str]:
    """Returns unique names for the user's columns in the results. Letter case does not tell names apart, as in SQL."""
    ours = {name.casefold() for name in taken}
    used = ours | {column.casefold() for column in columns}
    names: list[str] = []
    for column in columns:
        name = column
        if column.casefold() in ours or column.casefold() in map(str.casefold, names):
            stem = f"manifest_{column}" if column.casefold() in ours else column
            name = next(
                new for new in chain([stem], (f"{stem}_{number}" for number in count(2))) if new.casefold() not in used
            )
            used.add(name.casefold())
            _log.warning('the manifest\'s column "%s" is "%s" in the results, since its name is taken', column, name)
        names.append(name)
    return names


def _summary(entry: Entry, own_columns: list[str]) -> dict[str, Any]:
    """Returns the members of `vmaf --summary` that a comparison needs, and the row's own cells."""
    outcome = entry.outcome
    if entry.file is None:
        return {"distorted": text(entry.row.pair.distorted), "error": text(outcome.error)}
    scores = {}
    for name in entry.file.columns:
        statistic = "clip" if f"{name}_clip" in outcome.scores else "mean"
        value = outcome.scores[f"{name}_{statistic}"]
        scores[name] = {statistic: value if math.isfinite(value) else None}
    rendition: dict[str, Any] = {
        "path": text(entry.row.pair.distorted),
        "codec": outcome.codec or "unknown",
        "bitrate": outcome.bitrate,
    }
    if outcome.length:
        rendition["frames"] = outcome.length
    if outcome.scored_width:
        rendition["scored_format"] = {"width": outcome.scored_width, "height": outcome.scored_height}
    return {
        "columns": dict(zip(own_columns, entry.row.cells, strict=True)),
        "reference": {"path": text(entry.row.pair.reference)},
        "models": [
            {"name": name, "source": text(model["source"]), "id": text(model["id"])}
            for name, model in outcome.models.items()
        ],
        "subsample": outcome.subsample,
        "renditions": [rendition | {"scores": scores, "conditions": outcome.conditions}],
    }
