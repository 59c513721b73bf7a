"""Keeps the frames of a batch's pairs, in files that read as one table.

Readers take that table's columns from one file, so every file has the columns of all. A score's plain name, such as
vmaf, belongs to one model at most. Other models' scores go by names such as vmaf@vmaf_4k_v0.6.1.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa

from . import Error, Result
from .manifest import Pair
from .outcome import Outcome, text
from .stored_files import FRAME_KEYS, FramesFile, first_name, format_of, frames_name

_FILE_COLUMN = "frames_file"  # It tells apart the frames of a pair that is scored in several ways.


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.pooled_path = self.folder / "pooled.parquet"
        (self.folder / "frames").mkdir(parents=True, exist_ok=True)
        if self.pooled_path.exists() and format_of(self.pooled_path) is None:
            raise Error(f'"{self.pooled_path}" is not from a batch; remove it, or choose another folder')
        # Files are listed by the name of their pair's first file, and then by their own name.
        self._files: dict[str, dict[str, FramesFile]] = defaultdict(dict)
        # These are the names of the files that this run's manifest asks for.
        self._current: set[str] = set()
        # These are the scores that have their plain name, each with its model's id.
        self._plain: set[tuple[str, str]] = set()
        self._columns: list[str] = []
        self._arranged_for: set[frozenset[tuple[str, str]]] = set()
        for file in self.read_folder("frames"):
            self._files[first_name(file.name)][file.name] = file

    def read_folder(self, subfolder: str) -> list[FramesFile]:
        names = sorted(path.name for path in self.folder.glob(f"{subfolder}/*.parquet"))
        return [file for name in names if (file := FramesFile.read(self.folder, f"{subfolder}/{name}"))]

    def files(self) -> list[FramesFile]:
        return [file for of_pair in self._files.values() for file in of_pair.values()]

    def find(self, pair: Pair, fingerprint: str, version: str | None = None) -> FramesFile | None:
        """Returns the file that has these scores, if there is one.

        If `version` is given, that version must have scored it.
        """
        for file in self._files[frames_name(pair)].values():
            if file.outcome.fingerprint == fingerprint and version in (None, file.outcome.version):
                self._current.add(file.name)
                return file
        return None

    def save(self, pair: Pair, row: Pair, outcome: Outcome, result: Result) -> None:
        """Replaces a file of the pair that is out of date, if there is one."""
        taken = self._files[frames_name(pair)]
        unused = next(name for number in count(1) if (name := frames_name(pair, number)) not in taken)
        name = next((name for name in taken if name not in self._current), unused)
        file = FramesFile(name, outcome, frames_name(row), {score: score for score in result.frames})
        # A new model must have its column first. Those of metrics can wait for the end, which saves much rewriting
        # where they are many: CAMBI has one for each size of encode.
        if (models := frozenset(_model_scores([file]))) not in self._arranged_for:
            self.arrange(file)
            self._arranged_for.add(models)
        length = len(result.frame_numbers)
        frames = {
            **{column: _repeated(path, length) for column, path in pair._asdict().items()},
            "frame": pa.array(result.frame_numbers, pa.int64()),
            "time": pa.nulls(length, pa.float64()) if result.times is None else pa.array(result.times),
            **{score: pa.array(values) for score, values in result.frames.items()},
        }
        self.put(replace(file, columns=self._columns_for(file)), pa.table(frames))
        self._current.add(name)

    def put(self, file: FramesFile, frames: pa.Table) -> None:
        """Writes frames whose scores have their names in logs."""
        found: dict[str, Any] = {file.columns.get(name, name): frames[name] for name in frames.column_names}
        if _FILE_COLUMN in self._columns:
            found[_FILE_COLUMN] = _repeated(file.name, len(frames))
        empty = pa.nulls(len(frames), pa.float64())
        table = pa.table({name: found.get(name, empty) for name in [*self._columns, *found]})
        file.write(self.folder, table)
        self._files[first_name(file.name)][file.name] = replace(file, all_columns=frozenset(table.column_names))

    def remove(self, file: FramesFile) -> None:
        (self.folder / file.name).unlink(missing_ok=True)
        del self._files[first_name(file.name)][file.name]

    def forget_outdated(self, pair: Pair) -> None:
        """Whoever reads the frames as one table must not find scores of a pair that it no longer has."""
        for file in list(self._files[frames_name(pair)].values()):
            if file.name not in self._current:
                self.remove(file)

    def forget_variants(self, rows: Iterable[Pair], keep: Iterable[Pair]) -> None:
        """Removes the pairs that these rows stood for earlier, such as a variant that a playlist no longer names."""
        names, kept = set(map(frames_name, rows)), set(map(frames_name, keep))
        for file in self.files():
            if file.row in names and first_name(file.name) not in kept:
                self.remove(file)

    def arrange(self, *coming: FramesFile) -> None:
        """Gives every file the same columns, with room for those of the files that are about to be written."""
        files = self.files()
        self._plain = _plain_scores(files, current=[*(file for file in files if file.name in self._current), *coming])
        wanted = {file.name: self._columns_for(file) for file in files}
        scores = dict.fromkeys(
            column for columns in [*map(self._columns_for, coming), *wanted.values()] for column in columns.values()
        )
        several = any(len(of_pair) > 1 for of_pair in self._files.values())
        self._columns = [*FRAME_KEYS, *([_FILE_COLUMN] if several else []), *scores]

        def gives_up_a_name(file: FramesFile) -> bool:
            return any(score == column != wanted[file.name][score] for score, column in file.columns.items())

        # A name is given up before another model takes it, so that no column mixes two even if the process is killed.
        for file in sorted(files, key=gives_up_a_name, reverse=True):
            if file.columns != wanted[file.name] or file.all_columns != set(self._columns):
                self.put(replace(file, columns=wanted[file.name]), file.read_frames(self.folder))

    def _columns_for(self, file: FramesFile) -> dict[str, str]:
        return qualified_columns(file) | {score: score for score, _ in _model_scores([file]) & self._plain}


def qualified_columns(file: FramesFile) -> dict[str, str]:
    """Returns column names that are safe in any folder, since each names its model."""
    return {score: score for score in file.columns} | {
        score: text(f"{score}@{model}") for score, model in _model_scores([file])
    }


def _model_scores(files: Iterable[FramesFile]) -> set[tuple[str, str]]:
    """Returns each score that a model gave, with the model's id."""
    return {(score, model["id"]) for file in files for score in file.columns if (model := file.outcome.model_of(score))}


def _plain_scores(files: list[FramesFile], current: list[FramesFile]) -> set[tuple[str, str]]:
    """A plain name goes to this run's model. If the run has no such score, the name stays with the model that has it."""
    holders = {
        (score, model) for file in files for score, model in _model_scores([file]) if file.columns[score] == score
    }
    claims: dict[str, set[str]] = {}
    for candidates in (_model_scores(files), holders, _model_scores(current)):
        claims |= {score: {model for other, model in candidates if other == score} for score, _ in candidates}
    return {(score, model) for score, models in claims.items() if len(models) == 1 for model in models}


def _repeated(value: object, length: int) -> "pa.Array[Any]":
    return pa.repeat(text(value), length).dictionary_encode()
