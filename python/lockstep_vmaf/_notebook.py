"""Shows results in a notebook, as a table and a plot. Both need no script, and take the notebook's text colour."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from .result import Result

_FIRST_HUE = 210
_GOLDEN_ANGLE = 137.5
_STATISTICS = ("mean", "std", "min", "p5", "median", "max")
# These are the size of the plot and its three margins, in pixels.
_WIDTH, _HEIGHT, _LEFT, _BELOW, _ABOVE = 560, 130, 52, 20, 6


def show_result(result: Result) -> str:
    """Returns a result as HTML, with the models' input features in a collapsed table."""
    if not result.main_score:
        return f"<p>{escape(repr(result))}</p>"
    rows = {name: [escape(name), *_statistics(result, name)] for name in result.frames}
    leading = [rows.pop(name) for name in dict.fromkeys([result.main_score, *result.models])]
    features = [rows.pop(name) for name in list(rows) if result.models and _is_feature(name)]
    folded = (
        f"<details><summary>{len(features)} features</summary>{_table('feature', features)}</details>"
        if features
        else ""
    )
    title = f"{result.name}: {result.main_score} {result.score():.3f}, {len(result.frame_numbers)} frames of {result.width}x{result.height}"
    sources = ", ".join([*result.models.values(), *result.conditions.values()])
    return (
        f"<div><p><b>{escape(title)}</b> {escape(sources)}</p>{_table('score', [*leading, *rows.values()])}"
        f"{_plot([result], result.main_score)}{folded}{_warnings([result])}</div>"
    )


def show_ladder(results: Sequence[Result]) -> str:
    score = results[0].main_score if results else ""
    if not score or any(score not in result.frames for result in results):
        return f"<p>{escape(repr(results))}</p>"
    rows = [
        [f'<span style="color:{_colour(index)}">&#9632;</span> {escape(result.name)}', *_statistics(result, score)]
        for index, result in enumerate(results)
    ]
    return f"<div>{_table(score, rows)}{_plot(results, score)}{_warnings(results)}</div>"


def _is_feature(name: str) -> bool:
    return name.startswith(("integer_", "VMAF_", "adm", "vif", "motion", "speed"))


def _statistics(result: Result, score: str) -> list[str]:
    return [f"{result.statistic(score, name):.3f}" for name in _STATISTICS]


def _table(heading: str, rows: Iterable[list[str]]) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in (heading, *_STATISTICS))
    body = "".join(f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>" for name, *cells in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _warnings(results: Iterable[Result]) -> str:
    texts = dict.fromkeys(text for result in results for text in result.warnings)
    return "".join(f"<p>Warning: {escape(text)}</p>" for text in texts)


def _colour(index: int) -> str:
    """Steps of the golden angle keep any number of hues apart."""
    return f"hsl({(_FIRST_HUE + _GOLDEN_ANGLE * index) % 360:.0f},65%,48%)"


def _plot(results: Sequence[Result], score: str) -> str:
    finite = np.concatenate([result.frames[score][np.isfinite(result.frames[score])] for result in results])
    if not finite.size:
        return ""
    low, high = finite.min(), finite.max()
    last = max(int(result.frame_numbers[-1]) for result in results)
    lines = "".join(
        f'<polyline fill="none" stroke="{_colour(index)}" stroke-width="1.5" stroke-linecap="round" '
        f'points="{_points(result, score, last, low, high)}"/>'
        for index, result in enumerate(results)
    )
    return (
        f'<svg role="img" aria-label="{escape(score)} by frame" width="{_LEFT + _WIDTH + 2}" style="max-width:100%" '
        f'viewBox="{-_LEFT} {-_ABOVE} {_LEFT + _WIDTH + 2} {_ABOVE + _HEIGHT + _BELOW}" font-size="11" fill="currentColor">'
        f'<path d="M0 0V{_HEIGHT}H{_WIDTH}" fill="none" stroke="currentColor" opacity="0.4"/>{lines}'
        f'<g text-anchor="end"><text x="-5" y="4">{high:.4g}</text><text x="-5" y="{_HEIGHT}">{low:.4g}</text>'
        f'<text x="{_WIDTH}" y="{_HEIGHT + 15}">{last}</text></g><text y="{_HEIGHT + 15}">frame 0</text></svg>'
    )


def _points(result: Result, score: str, last: int, low: float, high: float) -> str:
    """Each column of pixels gets the lowest and the highest of its frames, so that no dip is lost."""
    scores = np.nan_to_num(result.frames[score], nan=low, posinf=high, neginf=low)
    columns, starts = np.unique(result.frame_numbers * _WIDTH // max(last, 1), return_index=True)
    extremes = np.column_stack([np.maximum.reduceat(scores, starts), np.minimum.reduceat(scores, starts)])
    heights = _HEIGHT * (high - extremes) / (high - low) if high > low else np.zeros_like(extremes)
    return " ".join(f"{x},{top:.1f} {x},{bottom:.1f}" for x, (top, bottom) in zip(columns, heights, strict=True))
