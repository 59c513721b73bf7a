"""Holds the scores of a run, and writes them as logs, summaries and reports."""

from __future__ import annotations

import copy
import json
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from . import _native, _notebook
from .errors import Diagnostic, Fields, UsageError
from .options import StrPath

if TYPE_CHECKING:
    import pandas as pd

# The order must match the library's enumeration.
LogFormat: TypeAlias = Literal["xml", "json", "csv", "sub"]


@dataclass(frozen=True)
class Finding:
    """Describes something that was left out, missing, frozen, cropped or reinterpreted.

    Its frames are those of `video`, numbered from that video's start. Its times are seconds, if the video has any.
    """

    code: str
    video: Literal["reference", "distorted"]
    first_frame: int
    frames: int
    start: float | None
    end: float | None
    fields: Fields
    message: str


class Run(NamedTuple):
    """Pairs `length` consecutive distorted frames with reference frames that lie `step` apart."""

    reference: int
    distorted: int
    length: int
    step: int


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Holds the scores of one distorted video. Their names are those of the logs, such as "vmaf" and "psnr_y"."""

    name: str
    path: str
    main_score: str
    frames: dict[str, NDArray[np.float64]]
    frame_numbers: NDArray[np.int64]
    times: NDArray[np.float64] | None
    pooled: dict[str, dict[str, float]]
    aggregates: dict[str, float]
    models: dict[str, str]
    backends: dict[str, str]
    warnings: list[str]
    notes: list[str]
    width: int
    height: int
    bitdepth: int
    bitrate: float | None
    seconds: float
    _run: _native.Run | None
    _index: int
    diagnostics: list[Diagnostic] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    frame_map: list[Run] = field(default_factory=list)
    conditions: dict[str, str] = field(default_factory=dict)
    _clip_scores: dict[str, float] = field(default_factory=dict)

    def score(self, name: str | None = None) -> float:
        """Returns a score for the whole clip, by default the main one.

        That is the mean, except for `cvvdp`, which has its own aggregate.
        """
        name = self.main_score if name is None else name
        return self._clip_scores[name] if name in self._clip_scores else self.statistic(name, "mean")

    @property
    def mean(self) -> float:
        """Returns the mean of the main score, which is the first model's, or else the first metric's."""
        return self.statistic(self.main_score, "mean")

    @property
    def std(self) -> float:
        """Returns the standard deviation of the main score over the frames, as numpy.std gives it."""
        return self.statistic(self.main_score, "std")

    def statistic(self, score: str, name: str) -> float:
        """Returns a statistic of a score. `name` is mean, harmonic_mean, min, max, median, std, or p0 to p100."""
        if score not in self.frames:
            raise UsageError(f'there is no score "{score}"; there are {", ".join(self.frames) or "none"}')
        if name == "std":
            return float(self.frames[score].std())
        return _native.statistic(self.frames[score], name)

    def percentile(self, percent: float, score: str | None = None) -> float:
        """Returns a percentile of a score, interpolated between frames as in summaries."""
        return self.statistic(self.main_score if score is None else score, f"p{percent}")

    def to_dict(self) -> dict[str, Any]:
        """Returns the members, with `score`, `mean` and `std`, as the plain values that `json` can write."""
        members = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        main = {"score": self.score(), "mean": self.mean, "std": self.std} if self.main_score else {}
        return (
            copy.deepcopy(members)
            | main
            | {
                "frames": {name: scores.tolist() for name, scores in self.frames.items()},
                "frame_numbers": self.frame_numbers.tolist(),
                "times": None if self.times is None else self.times.tolist(),
                "diagnostics": list(map(asdict, self.diagnostics)),
                "findings": list(map(asdict, self.findings)),
                "frame_map": [run._asdict() for run in self.frame_map],
            }
        )

    def to_pandas(self) -> pd.DataFrame:
        """Returns a table with a row for each frame and a column for each score."""
        import pandas as pd

        return pd.DataFrame(self.frames, index=pd.Index(self.frame_numbers, name="frame"))

    def summary(self) -> dict[str, Any]:
        """Returns the summary that `write_summary` writes."""
        summary: dict[str, Any] = json.loads(_run_of([self]).summary(self._index))
        return summary

    def write_log(self, path: StrPath, format: LogFormat | None = None, precision: int | str | None = None) -> None:
        """Writes libvmaf's log. Without a `format`, the path's extension names it."""
        formats = get_args(LogFormat)
        name = format or str(path).rpartition(".")[2].lower()
        if name not in formats:
            raise UsageError(f'the log "{path}" needs a format or an extension among {", ".join(formats)}')
        _run_of([self]).write_log(path, self._index, formats.index(name), None if precision is None else str(precision))

    def write_summary(self, path: StrPath) -> None:
        """Writes the JSON of `vmaf --summary`."""
        Ladder([self]).write_summary(path)

    def write_report(self, path: StrPath) -> None:
        """Writes the page of `vmaf --html`."""
        Ladder([self]).write_report(path)

    def __repr__(self) -> str:
        score = f", {self.main_score} {self.score():.6f}" if self.main_score else ""
        if self.main_score in self.conditions:
            score += f" ({self.conditions[self.main_score]})"
        return f"<Result of {self.name!r}: {len(self.frame_numbers)} frames{score}>"

    def _repr_html_(self) -> str:
        return _notebook.show_result(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A result that an earlier release has pickled lacks the later members."""
        vars(self).update(
            {"diagnostics": [], "findings": [], "frame_map": [], "conditions": {}, "_clip_scores": {}, **state}
        )


class Ladder(list[Result]):
    """Lists the results of several distorted videos against one reference."""

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """Returns each result's `to_dict()`, under the result's name."""
        return {result.name: result.to_dict() for result in self}

    def _repr_html_(self) -> str:
        return _notebook.show_ladder(self)

    def to_pandas(self) -> pd.DataFrame:
        """Returns a table with a row for each rendition and frame."""
        import pandas as pd

        return pd.concat(
            [result.to_pandas() for result in self], keys=[result.name for result in self], names=["rendition"]
        )

    def write_summary(self, path: StrPath) -> None:
        _run_of(self).write_summary(path, [result._index for result in self])

    def write_report(self, path: StrPath) -> None:
        _run_of(self).write_report(path, [result._index for result in self])


def results_of(run: _native.Run) -> Ladder:
    return Ladder(_result(run, index, facts) for index, facts in enumerate(run.describe()))


def _result(run: _native.Run, index: int, facts: dict[str, Any]) -> Result:
    length, step, times = (facts.pop("length"), facts.pop("step"), np.frombuffer(facts.pop("times")))
    frames = {name: np.frombuffer(scores) for name, scores in facts.pop("frames").items()}
    findings = [
        Finding(diagnostic.code, video, first, count, start, end, diagnostic.fields, diagnostic.message)
        for diagnostic, video, first, count, start, end in facts.pop("findings")
    ]
    frame_map = [Run(*values) for values in facts.pop("frame_map")]
    return Result(
        findings=findings,
        frame_map=frame_map,
        frames=frames,
        frame_numbers=np.arange(0, length, step),
        times=times[:length:step] if len(times) >= length else None,
        _run=run,
        _index=index,
        **facts,
    )


def _run_of(results: list[Result]) -> _native.Run:
    runs = {result._run for result in results}
    if len(runs) != 1:
        raise UsageError(
            "a summary or a report needs one or more results of a single run; score the videos in one call"
        )
    if (run := runs.pop()) is None:
        raise UsageError(
            "version 0.1 pickled this Result with its scores, but not what logs and reports need; score it again for those"
        )
    return run
