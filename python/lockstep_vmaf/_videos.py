"""Turns whatever the caller gives as a video into a path, frames, or an iterator of frames."""

import dataclasses
import itertools
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _pyav
from ._files import is_path
from ._frames import Frames, Tags, frames_of, is_array
from .errors import UsageError
from .marks import Marked, Marking


def is_ladder(reference: Any, distorted: Any) -> bool:
    """True if `distorted` is several videos: a tuple of paths, or a list that is not the pictures of one video."""
    if isinstance(distorted, tuple):
        return all(map(is_path, distorted))
    return isinstance(distorted, list) and (_is_picture(reference) or not _holds_pictures(distorted))


def named(reference: Any, distorted: Any) -> dict[str, Any]:
    """Returns the videos by the names that messages use, the reference first."""
    if isinstance(reference, list) and not _holds_pictures(reference):
        raise TypeError(
            "the reference is a list, which only a ladder of distorted videos can be; give planes as a tuple, "
            "frames as iter(frames) or one array (numpy.stack), and image files as a pattern such as 'ref/%04d.png'"
        )
    if not is_ladder(reference, distorted):
        return {"reference": reference, "distorted": distorted}
    if not distorted:
        raise UsageError("there is no distorted video")
    return {"reference": reference} | {f"distorted[{index}]": video for index, video in enumerate(distorted)}


def export_all(videos: dict[str, Any]) -> list[str | Frames | Iterator[Frames]]:
    sources = [
        id(source)
        for source in map(_unmarked, videos.values())
        if isinstance(source, Iterator) or _pyav.is_decodable(source)
    ]
    if len(set(sources)) < len(sources):
        raise UsageError(
            "one iterator or container stands for two videos, and each would get half of its frames; open it twice"
        )
    return [_export(name, video) for name, video in videos.items()]


def export_frames(name: str, item: Any, outer: Marked | None = None) -> Frames:
    """Takes one frame or a batch of them, which may be an item of an iterator with the mark `outer`."""
    mark = (
        item if isinstance(item, Marked) else Marked(item) if outer is None else dataclasses.replace(outer, frames=item)
    )
    if is_array(mark.frames) or isinstance(mark.frames, tuple):
        return frames_of(name, mark)
    if _is_image(mark.frames):
        return _image_frames(name, mark)
    if _pyav.is_frame(mark.frames):
        return _pyav.export(name, mark.frames)
    if is_path(mark.frames):
        raise TypeError(
            f"{name} has a path for a frame; give a pattern such as 'ref/%04d.png', or map(PIL.Image.open, paths)"
        )
    raise TypeError(
        f"{name} has a {type(mark.frames).__name__} for a frame, which must be an array, a tuple of planes, or from PIL or PyAV; "
        "pick the pictures out of a loader's items, as in (item[0] for item in loader)"
    )


def _export(name: str, video: Any) -> str | Frames | Iterator[Frames]:
    source = _unmarked(video)
    if isinstance(video, Marked) and (is_path(source) or _pyav.is_decodable(source)):
        raise TypeError(f"{name} is a file, which declares its own format; give it without rgb(), luma() or yuv()")
    if is_path(source):
        if not os.fspath(source):
            raise UsageError(f"{name} is an empty path")
        return os.fsdecode(source)
    if _is_image(source) and getattr(source, "is_animated", False):
        from PIL import ImageSequence

        source = ImageSequence.Iterator(source)
    elif is_array(source) or isinstance(source, tuple) or _is_picture(source):
        return export_frames(name, video)
    frames = _pyav.decode(name, source) if _pyav.is_decodable(source) else _export_each(name, source, video)
    first = next(frames, None)
    if first is None:
        raise UsageError(f"{name} gives no frame; an iterator or a container can be read only once")
    # A list would keep the first frames, which may be a large batch, for as long as the chain lives.
    return itertools.chain(iter([first]), frames)


def _export_each(name: str, source: Any, video: Any) -> Iterator[Frames]:
    if isinstance(source, Mapping):
        raise TypeError(
            f"{name} is a mapping; a ladder is a list, so give list(videos.values()), and zip(videos, ladder) for the names"
        )
    if not hasattr(source, "__iter__") and not hasattr(source, "__getitem__"):
        raise TypeError(
            f"{name} is a {type(source).__name__}; a video is a path, an array, a PyAV container or an iterator of frames"
        )
    return (export_frames(name, item, video if isinstance(video, Marked) else None) for item in source)


def _unmarked(video: Any) -> Any:
    return video.frames if isinstance(video, Marked) else video


def _is_image(value: object) -> bool:
    return "PIL.Image" in sys.modules and isinstance(value, sys.modules["PIL.Image"].Image)


def _is_picture(value: object) -> bool:
    return _is_image(_unmarked(value)) or _pyav.is_frame(value)


def _holds_pictures(values: list[Any]) -> bool:
    return bool(values) and all(map(_is_picture, values))


def _image_frames(name: str, mark: Marked) -> Frames:
    """Converts a Pillow image as FFmpeg reads its file: it is turned upright, grey has full range, and all else is RGB."""
    from PIL import ImageOps

    image = ImageOps.exif_transpose(mark.frames)
    if image.mode in ("I", "F"):
        raise UsageError(f"{name} is an image of the mode {image.mode}, which has no fixed range; give it as an array")
    if image.mode.startswith("I;16"):
        return frames_of(name, Marked(np.asarray(image), Marking.LUMA, mark.bitdepth or 16), Tags(full_range=True))
    if image.mode in ("1", "L", "LA") and mark.marking != Marking.RGB:
        return frames_of(name, Marked(np.asarray(image.convert("L")), Marking.LUMA), Tags(full_range=True))
    if mark.marking not in (Marking.NONE, Marking.RGB):
        raise UsageError(
            f"{name} is an image of the mode {image.mode}, and so has no luma or YUV planes; give it without luma() or yuv()"
        )
    # Pillow warns if a palette with transparency goes straight to RGB.
    return frames_of(name, Marked(np.asarray(image.convert("RGBA")), Marking.RGB, layout="HWC", bgr=mark.bgr))
