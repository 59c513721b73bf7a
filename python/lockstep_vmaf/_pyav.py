"""Reads PyAV's containers, streams and frames the way files are read. It never imports PyAV, which is optional."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._frames import Frames, Tags, frames_of
from .errors import Error, UsageError
from .marks import Marked, Marking

# These are FFmpeg's names for the codes of ITU-T H.273.
_MATRICES = {
    1: "bt709",
    4: "fcc",
    5: "bt470bg",
    6: "smpte170m",
    7: "smpte240m",
    8: "ycgco",
    9: "bt2020nc",
    10: "bt2020c",
    14: "ictcp",
}
_PRIMARIES = {
    1: "bt709",
    4: "bt470m",
    5: "bt470bg",
    6: "smpte170m",
    7: "smpte240m",
    9: "bt2020",
    11: "smpte431",
    12: "smpte432",
}
_TRANSFERS = {
    1: "bt709",
    4: "bt470m",
    5: "bt470bg",
    6: "smpte170m",
    7: "smpte240m",
    8: "linear",
    13: "iec61966-2-1",
    14: "bt2020-10",
    15: "bt2020-12",
    16: "smpte2084",
    18: "arib-std-b67",
}
# The keys are the values of FFmpeg's AVColorRange.
_IS_FULL_RANGE = {1: False, 2: True}


def is_frame(value: object) -> bool:
    return "av" in sys.modules and isinstance(value, sys.modules["av"].VideoFrame)


def is_decodable(value: object) -> bool:
    av = sys.modules.get("av")
    return av is not None and isinstance(value, av.container.InputContainer | av.VideoStream)


def decode(name: str, source: Any) -> Iterator[Frames]:
    stream = source.streams.best("video") if hasattr(source, "streams") else source
    if stream is None:
        raise UsageError(f"{name} is a container without video, or has been closed")
    return (export(name, frame, stream) for frame in stream.container.decode(stream))


def export(name: str, frame: Any, stream: Any = None) -> Frames:
    if frame.is_corrupt:
        raise Error(
            f"{name} has a damaged frame; give the file's path, with allow_decode_errors=True to score what the decoder gives"
        )
    turns = round(frame.rotation / 90) % 4
    depth = min(max(8, frame.format.components[0].bits), 16)
    tags = _tags(frame, stream, is_transposed=turns % 2 == 1)
    if frame.format.is_rgb or frame.format.has_palette:
        return frames_of(name, _rgb(frame, depth, turns), tags._replace(full_range=None, matrix=""))
    planes = _planes(_planar(frame, depth, is_transposed=turns % 2 == 1), depth, turns)
    return frames_of(name, Marked(planes, Marking.YUV if len(planes) > 1 else Marking.LUMA, depth), tags)


def _with_depth(stem: str, depth: int) -> str:
    return stem if depth == 8 else f"{stem}{depth}le"


def _rgb(frame: Any, depth: int, turns: int) -> Marked:
    """libswscale gives a palette's colours exactly only as packed RGB, and keeps a greater depth only in planes."""
    if depth == 8:
        return Marked(np.rot90(frame.to_ndarray(format="rgb24"), turns), Marking.RGB, layout="HWC")
    green, blue, red = _planes(frame.reformat(format=_with_depth("gbrp", depth)), depth, turns)
    return Marked((red, green, blue), Marking.RGB, depth)


def _planar(frame: Any, depth: int, is_transposed: bool) -> Any:
    """Returns the frame in the nearest planar format that loses nothing."""
    layout = frame.format
    if len(layout.components) < 3:
        stem = "gray"
    elif layout.chroma_width(4) == 4 or (layout.chroma_height(4) == 4 and is_transposed):
        stem = "yuv444p"
    else:
        stem = "yuv422p" if layout.chroma_height(4) == 4 else "yuv420p"
    # libswscale would limit the range of a JPEG format on its way to a plain one.
    if layout.name.startswith("yuvj"):
        stem = stem.replace("yuv", "yuvj")
    return frame.reformat(format=_with_depth(stem, depth))


def _planes(frame: Any, depth: int, turns: int) -> tuple[Any, ...]:
    sample = np.dtype(np.uint8 if depth == 8 else "<u2")

    def rows(plane: Any) -> Any:
        return np.ndarray((plane.height, plane.width), sample, plane, strides=(plane.line_size, sample.itemsize))

    return tuple(np.rot90(rows(plane), turns) for plane in frame.planes[: len(frame.format.components)])


def _tags(frame: Any, stream: Any, is_transposed: bool) -> Tags:
    is_timed = frame.pts is not None and frame.time_base
    tags = Tags(
        full_range=frame.format.name.startswith("yuvj") or _IS_FULL_RANGE.get(frame.color_range),
        matrix=_MATRICES.get(frame.colorspace, ""),
        primaries=_PRIMARIES.get(frame.color_primaries, ""),
        transfer=_TRANSFERS.get(frame.color_trc, ""),
        interlaced=bool(frame.interlaced_frame),
        time=frame.pts if is_timed else None,
        time_base=frame.time_base.as_integer_ratio() if is_timed else None,
        frame_rate=float(1 / (frame.duration * frame.time_base)) if is_timed and frame.duration else None,
    )
    if stream is None:
        return tags
    aspect = stream.sample_aspect_ratio
    return tags._replace(
        frame_rate=float(stream.average_rate) if stream.average_rate else tags.frame_rate,
        sample_aspect=float(1 / aspect if is_transposed else aspect) if aspect else None,
        codec=stream.codec_context.codec.canonical_name,
    )
