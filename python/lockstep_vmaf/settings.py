"""Combines a batch's options with the model and the flags of each row of its manifest."""

import hashlib
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self, TypedDict

from . import Error, Options, UsageError, _native, fingerprint
from .manifest import ManifestError, Pair, Row, absolute
from .options import file_words


class Model(TypedDict):
    source: str  # This is a version, or the path of a file.
    adjustments: list[str]  # These are the items of -m that change scores, such as enable_transform.
    id: str  # Two models give the same scores if this is the same.


class _Flag(NamedTuple):
    name: str
    value: str | None
    group: str  # `vmaf help all` lists the flag under this heading.

    def word(self) -> str:
        return f"--{self.name}" if self.value is None else f"--{self.name}={self.value}"


@dataclass(frozen=True)
class Settings:
    """Settings that give the same scores are equal."""

    fingerprint: str
    words: list[str] = field(compare=False)
    # This lists the path and the digest of each model file that may be read.
    model_files: list[tuple[str, str]] = field(compare=False)
    # This lists each model's name, source and adjustments.
    requests: list[tuple[str, str, list[str]]] = field(compare=False)

    @classmethod
    def of(cls, flags: list[_Flag]) -> Self:
        words = [flag.word() for flag in flags]
        files = [(path, hashlib.sha256(Path(path).read_bytes()).hexdigest()) for path in _native.check_options(words)]
        # Hardware changes no score, and neither does the order of different flags.
        deciding = [flag for flag in flags if flag.group != "Hardware" and flag.name != "sessions"]
        deciding.sort(key=lambda flag: flag.name)
        digest = fingerprint.digest([[flag.word() for flag in deciding], [digest for _, digest in files]])
        return cls(digest, words, files, _native.describe_models(words))

    @property
    def options(self) -> Options:
        return {"flags": self.words}

    def models(self, sources: dict[str, str]) -> dict[str, Model]:
        """Describes the models that scored a pair, given the source of each score, as `Result.models` has them."""
        return {
            name: self._model(sources[name], adjustments) for name, _, adjustments in self.requests if name in sources
        }

    def _model(self, source: str, adjustments: list[str]) -> Model:
        # A file may have been edited, or have the same name as another.
        digests = [digest for path, digest in self.model_files if source == path or f"{source}.json" == Path(path).name]
        name = Path(source).name.removesuffix(".json") + (f"#{digests[0][:8]}" if digests else "")
        return {"source": source, "adjustments": adjustments, "id": ":".join([name, *adjustments])}


class Job(NamedTuple):
    """A job is scored once, however many rows ask for it."""

    pair: Pair
    settings: Settings


class CommandLine:
    """Holds the options of the whole batch, which a row may add to."""

    def __init__(self, options: Options) -> None:
        self.options = options
        words = file_words(options)
        # The default model need not exist if every row names its own.
        _native.check_options([*words, "--no_prediction"])
        self._flags = _split(words, Path.cwd())
        self._known: dict[tuple[str, str], Settings] = {}

    def settings(self) -> Settings:
        """Returns the settings for a row that has no model and no flags."""
        if ("", "") not in self._known:
            self._known["", ""] = Settings.of(self._flags)
        return self._known["", ""]

    def settings_for(self, row: Row, manifest: Path) -> Settings:
        if not row.model and not row.flags:
            return self.settings()
        if (row.model, row.flags) not in self._known:
            self._known[row.model, row.flags] = self._combine(row, manifest)
        return self._known[row.model, row.flags]

    def _combine(self, row: Row, manifest: Path) -> Settings:
        folder = manifest.parent.resolve()
        column = "model"
        try:
            own = _split(file_words({"model": row.model}), folder) if row.model else []
            _check_row(own)
            if row.flags:
                column = "flags"
                words = shlex.split(row.flags)
                # This raises if the row undoes one of the batch's switches.
                _native.split_flags([*map(_Flag.word, self._flags), *words])
                own += _split(words, folder)
                _check_row(own)
            of_models = ("model", "no_prediction")
            has_models = any(flag.name in of_models for flag in own)
            return Settings.of([*(flag for flag in self._flags if not (has_models and flag.name in of_models)), *own])
        except (Error, ValueError) as error:
            raise ManifestError(
                f'"{manifest}": line {row.line} has "{getattr(row, column)}" in the column "{column}": {error}. '
                f'If that column does not say how to score, give it another name, such as "my_{column}"'
            ) from None


def _split(words: Iterable[str], folder: Path) -> list[_Flag]:
    """Parses words into flags, and resolves the paths of models against `folder`."""
    flags = [_Flag(*flag) for flag in _native.split_flags(list(words))]
    return [
        flag._replace(value=_with_absolute_path(flag.value or "", folder)) if flag.name == "model" else flag
        for flag in flags
    ]


def _with_absolute_path(model: str, folder: Path) -> str:
    path, name, adjustments = _native.split_model(model)
    if not path:
        return model
    return ":".join([f'path="{absolute(path, folder)}"', *([f'name="{name}"'] if name else []), *adjustments])


def _check_row(flags: list[_Flag]) -> None:
    """Refuses flags that choose videos, hardware or output files, since a manifest may come from someone else."""
    # This refuses the flags for videos and outputs too. Those for raw video may be completed by the command line's.
    words = [flag.word() for flag in flags if flag.name not in ("width", "height", "pixel_format", "bitdepth")]
    if _native.writes_heat_maps([*words, "--no_prediction"]):
        raise UsageError("a manifest may not write files; remove heatmaps_path")
    for flag in flags:
        if flag.group == "Hardware" or flag.name in ("playlist_root", "match_from"):
            raise UsageError(f"--{flag.name} is not for a single row; give it to vmaf-batch, after --")
