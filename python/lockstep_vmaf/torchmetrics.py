"""Provides VMAF as a metric of torchmetrics. It needs the extra `torch`, and gives no gradients."""

import hashlib
import warnings
from typing import Any, Literal, TypeAlias, get_args

import torch
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from .errors import UsageError, VmafWarning, report
from .marks import rgb
from .options import VideoOptions, check_options
from .scoring import score

Reduction: TypeAlias = Literal["mean", "none"]

_CLIPPED = "rgb_clipped"
# If white is at least this, a target that stays within 0 to 1 must have been given the wrong data_range.
_WIDE_RANGE = 255


class VMAF(Metric):
    """Computes the mean of the clips' scores, or with reduction="none" the score of each clip.

    `layout` names a batch's axes: N for its clips, T for their frames, C, H and W. Without a T, each picture is a clip.
    It may be left out for batches of five axes in which only one could be the channels.
    `data_range`, `bitdepth` and `order` are those of `lockstep_vmaf.rgb`. Further keywords are the options of
    `lockstep_vmaf.score`, such as `model`, or those of any Metric.
    """

    is_differentiable = False
    higher_is_better = True
    full_state_update = False

    scores: list[torch.Tensor] | torch.Tensor
    clipped: torch.Tensor

    def __init__(
        self,
        data_range: float | tuple[float, float] | None = None,
        layout: str | None = None,
        *,
        reduction: Reduction = "mean",
        bitdepth: int | None = None,
        order: Literal["RGB", "BGR"] = "RGB",
        **keywords: Any,
    ) -> None:
        # A batch's frames are paired already, and a network's output early in training need not resemble its target.
        self._options: dict[str, Any] = {"as_is": True}
        self._options |= {name: keywords.pop(name) for name in list(keywords) if name in VideoOptions.__annotations__}
        super().__init__(**keywords)
        layout = layout and layout.upper().replace("B", "N")
        if layout is not None and sorted(layout) not in (sorted("NCTHW"), sorted("NCHW")):
            raise UsageError(
                f'layout has the letters N, C, H and W, and T for clips, as in "NCTHW" or "NTCHW", not {layout!r}'
            )
        if reduction not in get_args(Reduction):
            raise UsageError(f'reduction is "mean" or "none", not {reduction!r}')
        check_options(**{name: value for name, value in self._options.items() if name != "frame_rate"})
        self._layout = layout
        self._reduction = reduction
        self._marks: dict[str, Any] = {"data_range": data_range, "bitdepth": bitdepth, "order": order}
        # Bad arguments are refused now, and not after an epoch of training.
        self._range = rgb([], **self._marks).data_range
        self.add_state("scores", default=[], dist_reduce_fx="cat")
        self.add_state("clipped", default=torch.tensor(0), dist_reduce_fx="sum")
        # A MetricCollection updates only one of the metrics whose states are equal after the first batch.
        digest = hashlib.sha256(repr((layout, self._marks, self._options)).encode()).digest()
        self.add_state("settings", default=torch.tensor(list(digest)), dist_reduce_fx="max")

    def update(self, preds: torch.Tensor, target: torch.Tensor) -> None:
        """Scores each clip of `preds` against that of `target`, on the device where they lie."""
        layout = self._layout or _layout_of(target)
        if preds.shape != target.shape or preds.ndim != len(layout):
            shapes = f"{tuple(preds.shape)} and {tuple(target.shape)}"
            raise UsageError(f"preds and target must have one shape, of the layout {layout}, not {shapes}")
        if self._range and target.is_floating_point() and target.numel():
            _check_range(target, *self._range)
        marks: dict[str, Any] = self._marks | {"layout": layout.replace("N", "")}
        clips = layout.index("N")
        with warnings.catch_warnings(action="ignore", category=VmafWarning):
            results = [
                score(rgb(reference, **marks), rgb(distorted, **marks), **self._options)
                for distorted, reference in zip(preds.unbind(clips), target.unbind(clips), strict=True)
            ]
        for diagnostic in (
            diagnostic for result in results for diagnostic in result.diagnostics if diagnostic.severity == "warning"
        ):
            if diagnostic.code == _CLIPPED:
                self.clipped += int(diagnostic.fields["count"])
            else:
                report(diagnostic)
        assert isinstance(self.scores, list)
        self.scores.append(
            torch.tensor([result.score() for result in results], dtype=torch.float32, device=self.device)
        )

    def compute(self) -> torch.Tensor:
        """Warns once of all samples that were clipped, since a network's output has some in every clip."""
        if count := int(self.clipped):
            message = f"{count} samples lay outside data_range, and were clipped. If that is expected, clamp them first"
            warnings.warn(VmafWarning(message, _CLIPPED, {"count": count}), stacklevel=3)
        scores = dim_zero_cat(self.scores) if len(self.scores) else torch.empty(0, device=self.device)
        return scores if self._reduction == "none" else scores.mean()


def _layout_of(batch: torch.Tensor) -> str:
    layouts = [
        layout
        for layout in ("NCTHW", "NTCHW", "NTHWC")
        if batch.ndim == len(layout) and batch.shape[layout.index("C")] in (1, 3)
    ]
    if len(layouts) != 1:
        raise UsageError(
            f"the shape {tuple(batch.shape)} does not show what its axes are; name them, as in "
            'layout="NTCHW" or "NCTHW" for clips, or "NCHW" for single pictures'
        )
    return layouts[0]


def _check_range(target: torch.Tensor, black: float, white: float) -> None:
    """A single clip may be black or white, so the range is judged by the whole batch."""
    lowest, highest = map(float, torch.aminmax(target.detach()))
    margin = (white - black) / 2
    if (white >= _WIDE_RANGE and 0 < highest <= 1) or lowest < black - margin or highest > white + margin:
        raise UsageError(
            f"the target runs from {lowest:.3g} to {highest:.3g}, and data_range from {black:g} to {white:g}; give its real data_range"
        )
