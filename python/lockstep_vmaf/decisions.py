"""Finds a quality setting, a ladder or a BD-rate, as `vmaf search`, `vmaf ladder` and `vmaf compare` do."""

import json
import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack

from . import _native
from .errors import UsageError
from .options import Options, StrPath, each, file_words

Target: TypeAlias = float | str
Progress: TypeAlias = Callable[[str, int, int], object]


class _ProbeOptions(TypedDict, total=False):
    encoder_args: str | Sequence[str]
    quality_range: tuple[float, float]
    quality_step: float
    quality_flag: str
    higher_is_better: bool
    samples: int | Literal["all"]
    jobs: int
    ffmpeg: StrPath
    cache: StrPath | Literal[False]


class EncodingOptions(_ProbeOptions, Options, total=False):
    """These options say how to encode. They include the options of `score` that a search accepts."""


@dataclass(frozen=True, repr=False)
class _Answer:
    summary: dict[str, Any]
    _text: str
    _files: Mapping[str, bytes]
    _inputs: list[str] = field(compare=False)

    @classmethod
    def _decide(
        cls, subcommand: str, words: Iterable[str], inputs: Iterable[StrPath], progress: Progress | None
    ) -> Self:
        protected = [os.path.abspath(path) for path in inputs]
        text, summary, page, zones = _native.decide(subcommand, list(words), progress)
        return cls(json.loads(summary), text, {"summary": summary, "report": page, "zones": zones}, protected)

    def __repr__(self) -> str:
        return self._text.rstrip()

    @property
    def met(self) -> bool:
        """True if the targets were met. The command would otherwise exit with status 3."""
        return bool(self.summary["passed"])

    def write_summary(self, path: StrPath) -> None:
        _native.write_output(path, "summary", self._files["summary"], self._inputs)

    def write_report(self, path: StrPath) -> None:
        _native.write_output(path, "report", self._files["report"], self._inputs)


class Search(_Answer):
    """Holds the result of `search`. `summary["search"]` has the details, such as every probe."""

    @property
    def value(self) -> float:
        """Returns the encoder's setting, such as the CRF."""
        value: float = self.summary["search"]["value"]
        return value

    @property
    def scores(self) -> dict[str, float]:
        """Returns the whole encode's measured or predicted score for each target."""
        return dict(self.summary["search"]["scores"])

    @property
    def command(self) -> str | None:
        """Returns the `ffmpeg` command line, or None if FFmpeg cannot give the encoder a setting for each scene."""
        command: str | None = self.summary["search"]["command"]
        return command

    def write_zones(self, path: StrPath) -> None:
        """Writes a zones file for Av1an, after a search with `per_scene`."""
        if not self._files["zones"]:
            raise UsageError("there are no zones; search with per_scene=True, and an encoder that Av1an knows")
        _native.write_output(path, "zones", self._files["zones"], self._inputs)


class LadderPlan(_Answer):
    """Holds the result of `ladder`.

    Each point has `width`, `height`, `value`, `bitrate` and `scores`, and each rung also has a `command`.
    """

    @property
    def rungs(self) -> list[dict[str, Any]]:
        return list(self.summary["ladder"]["rungs"])

    @property
    def hull(self) -> list[dict[str, Any]]:
        return list(self.summary["ladder"]["hull"])


class Comparison(_Answer):
    """Holds the averages over the clips, by group and then by score. `summary["clips"]` has each clip's."""

    @property
    def bd_rate(self) -> dict[str, dict[str, float]]:
        """Returns the BD-rates in percent, where a negative one is a saving."""
        return dict(self.summary["bd_rate"])

    @property
    def bd_quality(self) -> dict[str, dict[str, float | None]]:
        return dict(self.summary["bd_quality"])


def search(
    source: StrPath,
    target: Target | Sequence[Target],
    encoder: str,
    *,
    encode: StrPath | None = None,
    per_scene: bool = False,
    progress: Progress | None = None,
    **options: Unpack[EncodingOptions],
) -> Search:
    """Finds the cheapest setting that meets every target, such as 93 or "ssimulacra2:80".

    `progress` is called with the name of a stage, its frames so far, and all its frames.
    """
    targets = list(target) if isinstance(target, list | tuple) else [target]
    flags = _flags(target=targets, encode=encode, per_scene=per_scene)
    return Search._decide("search", [*flags, *_encoding_words(source, encoder, options)], [source], progress)


def ladder(
    source: StrPath,
    encoder: str,
    *,
    target: Target | None = None,
    sizes: Sequence[int | str] = (),
    bitrates: Sequence[float | str] = (),
    rung_step: float | None = None,
    rungs: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[EncodingOptions],
) -> LadderPlan:
    """Finds the convex hull over sizes and settings, and proposes rungs. Bitrates are bits a second, or text such as "800k"."""
    rates = [rate if isinstance(rate, str) else f"{rate / 1000}k" for rate in each(bitrates)]
    flags = _flags(target=target, sizes=each(sizes), bitrates=rates, rung_step=rung_step, rungs=rungs)
    return LadderPlan._decide("ladder", [*flags, *_encoding_words(source, encoder, options)], [source], progress)


def compare(
    summaries: StrPath | Iterable[StrPath],
    anchor: str,
    *,
    group: str = "codec",
    scores: str | Sequence[str] = (),
    strict: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """Gives each group's BD-rate and BD-quality against the anchor.

    `summaries` are files that `write_summary` wrote, or a batch's folder, whose own columns may serve as the `group`.
    """
    paths = each(summaries)
    words = [*_flags(anchor=anchor, group=group, score=each(scores), strict=strict), "--", *map(os.fspath, paths)]
    return Comparison._decide("compare", words, [*paths, *map(_native.summaries_file, paths)], progress)


def _flags(**values: Any) -> Iterator[str]:
    """A list repeats its flag, and a switch is True or False."""
    for name, value in values.items():
        for item in value if isinstance(value, list) else [value]:
            if item is not None and item is not False:
                yield (
                    f"--{name}"
                    if item is True
                    else f"--{name}={os.fspath(item) if isinstance(item, os.PathLike) else item}"
                )


def _encoding_words(source: StrPath, encoder: str, options: Mapping[str, Any]) -> list[str]:
    own = {name: value for name, value in options.items() if name in _ProbeOptions.__annotations__}
    scoring = {name: value for name, value in options.items() if name not in own}
    if not isinstance(own.get("encoder_args"), str | None):
        own["encoder_args"] = shlex.join(map(str, own["encoder_args"]))
    if own.get("quality_range") is not None:
        own["quality_range"] = "{}:{}".format(*own["quality_range"])
    return [*_flags(reference=source, encoder=encoder, no_cache=own.get("cache") is False, **own), *file_words(scoring)]
