"""Says what the samples of arrays are, where their shape and type cannot."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, Protocol, TypeAlias

from .errors import UsageError
from .options import StrPath, checked_depth


class Array(Protocol):
    """Matches a NumPy array, or a tensor of any library that supports DLPack."""

    def __dlpack_device__(self) -> Any: ...


class _Image(Protocol):
    """Matches an image of Pillow, without importing it."""

    @property
    def mode(self) -> str: ...


class _Frame(Protocol):
    """Matches a frame of PyAV, without importing it."""

    def reformat(self) -> Any: ...


class _Decodable(Protocol):
    """Matches a container or a stream of PyAV, without importing it."""

    def decode(self, *arguments: Any, **keywords: Any) -> Any: ...


class Marking(IntEnum):
    """Says what an array's samples are. The values must match the extension's enumeration."""

    NONE = 0
    TUPLE = 1
    LUMA = 2
    YUV = 3
    RGB = 4


@dataclass(frozen=True)
class Marked:
    """Holds frames with a description of their samples, as `rgb`, `luma` and `yuv` return them."""

    frames: Any = field(repr=False)
    marking: Marking = Marking.NONE
    bitdepth: int | None = None
    layout: str = ""
    bgr: bool = False
    data_range: tuple[float, float] | None = None


Pictures: TypeAlias = Array | tuple[Array] | tuple[Array, Array, Array] | _Image | _Frame | Marked
"""One frame or several: luma alone, the planes Y, U and V, a picture of Pillow or PyAV, or marked arrays."""

Video: TypeAlias = StrPath | Pictures | _Decodable | Iterable[Pictures]
"""Anything that can be scored."""


def rgb(
    frames: Pictures | Iterable[Pictures],
    layout: str | None = None,
    *,
    data_range: float | tuple[float, float] | None = None,
    bitdepth: int | None = None,
    order: Literal["RGB", "BGR"] = "RGB",
) -> Marked:
    """Says that an array, a tuple (r, g, b), or each item of a list or an iterator is RGB.

    `layout` names the axes, as "NCHW" and "NHWC" do, where N counts frames; without it the shape must leave no doubt.
    Floats need a `data_range`: white's value, or black's and white's. They are rounded to `bitdepth` bits, which is 8
    as in a PNG file unless you give more. OpenCV's arrays need order="BGR".
    """
    if order not in ("RGB", "BGR"):
        raise UsageError(f'order is "RGB" or "BGR", not {order!r}')
    return Marked(
        frames,
        Marking.RGB,
        checked_depth(bitdepth),
        _checked_layout(layout),
        order == "BGR",
        _checked_range(data_range),
    )


def luma(frames: Array | Iterable[Array], *, bitdepth: int | None = None) -> Marked:
    """Says that an array, or each item of a list or an iterator, is luma, whatever its shape."""
    return Marked(frames, Marking.LUMA, checked_depth(bitdepth))


def yuv(
    planes: tuple[Array, Array, Array] | Iterable[tuple[Array, Array, Array]], *, bitdepth: int | None = None
) -> Marked:
    """Says that a tuple, or each item of a list or an iterator, is the planes Y, U and V, whatever they show."""
    return Marked(planes, Marking.YUV, checked_depth(bitdepth))


def _checked_layout(layout: str | None) -> str:
    if layout is None:
        return ""
    letters = str(layout).upper().replace("T", "N").replace("B", "N")
    if sorted(letters) not in (list("CHW"), list("CHNW")):
        raise UsageError(
            f'layout has the letters C, H and W, and N or T for the frames, as in "NCHW" or "HWC", not {layout!r}. '
            'BGR is order="BGR", and a batch of clips goes to lockstep_vmaf.torchmetrics.VMAF'
        )
    return letters


def _checked_range(data_range: float | tuple[float, float] | None) -> tuple[float, float] | None:
    if data_range is None:
        return None
    low, high = map(float, data_range if isinstance(data_range, tuple | list) else (0, data_range))
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise UsageError(
            f"data_range must be the value of white, such as 1.0, or a rising pair (black, white), not {data_range!r}"
        )
    return low, high
