"""Defines what a batch keeps of a pair, apart from the scores of its frames."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import Result, __version__, _native
from .settings import Model, Settings

_STATISTICS = ("mean", "harmonic_mean", "min", "max", "p1", "p5", "p50", "p95", "p99")
_OF_COLLECTION = re.compile(r"_(\d{4}|bagging|stddev|ci_p95_lo|ci_p95_hi)$")


@dataclass(frozen=True)
class Outcome:
    """Holds a pair's pooled scores or its error. None stands for what is not known."""

    error: str | None = None
    fingerprint: str | None = None  # This is a digest of everything that decided the scores.
    frames: int | None = None  # This counts the scored frames.
    scores: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    findings: list[dict[str, Any]] | None = None
    conditions: dict[str, str] = field(default_factory=dict)
    version: str | None = None
    models: dict[str, Model] = field(default_factory=dict)  # The keys are score names, with the main one first.
    codec: str | None = None
    width: int | None = None
    height: int | None = None
    bitrate: float | None = None
    scored_width: int | None = None
    scored_height: int | None = None
    subsample: int | None = None
    length: int | None = None  # This counts all frames, including those that subsampling skips.

    @classmethod
    def of(cls, result: Result, settings: Settings, fingerprint: str) -> Self:
        summary = result.summary()
        (video,) = summary["renditions"]
        return cls(
            fingerprint=fingerprint,
            frames=len(result.frame_numbers),
            scores=statistics(result.frames) | result.aggregates,
            notes=result.notes,
            warnings=result.warnings,
            findings=[
                asdict(each) | {"fields": json.dumps(each.fields), "message": text(each.message)}
                for each in result.findings
            ],
            conditions=result.conditions,
            version=__version__,
            models=settings.models(result.models),
            codec=video["codec"],
            width=video["width"],
            height=video["height"],
            bitrate=result.bitrate,
            scored_width=result.width,
            scored_height=result.height,
            subsample=summary["subsample"],
            length=video["frames"],
        )

    def model_of(self, score: str) -> Model | None:
        """Returns the model that gave a score, or None for the score of a metric."""
        return self.models.get(score) or self.models.get(collection_of(score))


def collection_of(score: str) -> str:
    """A collection of models adds scores such as vmaf_0001 and vmaf_stddev to its main one."""
    return _OF_COLLECTION.sub("", score)


def statistics(frames: Mapping[str, NDArray[np.float64]]) -> dict[str, float]:
    return {
        f"{name}_{which}": _native.statistic(scores, which) for name, scores in frames.items() for which in _STATISTICS
    }


def text(value: object) -> str:
    """Parquet's text is UTF-8, which a folder's name need not be."""
    return str(value).encode(errors="backslashreplace").decode()
