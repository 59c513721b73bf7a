"""Arrays give the scores of the same samples in files, or a refusal."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from clips import MODEL, frame_of, make_pair, scores, y4m
from lockstep_vmaf import Error, Scorer, UsageError, score, yuv

OPTIONS = {"model": MODEL, "features": ["psnr", "motion:motion_five_frame_window=true"], "backend": "cpu"}
REFERENCE, DISTORTED = make_pair()
LUMA = REFERENCE[0]
DEEP = make_pair(depth=10)[0][0]


def push_all(reference, distorted, **options):
    scorer = Scorer(**options)
    for index in range(len(reference[0])):
        scorer.push(frame_of(reference, index), frame_of(distorted, index))
    return scorer.finish()


@pytest.mark.parametrize(
    ("depth", "chroma", "width", "height"),
    [(8, "420", 96, 64), (8, "420", 67, 45), (10, "422", 96, 64), (12, "444", 50, 40), (16, "420", 96, 64)],
)
def test_arrays_score_as_files_do(videos, depth, chroma, width, height):
    pair = make_pair(7, width, height, depth, chroma)
    for name, planes in zip(["ref.y4m", "dis.y4m"], pair):
        Path(name).write_bytes(y4m(planes, depth, chroma))
    expected = scores(score("ref.y4m", "dis.y4m", subsample=2, **OPTIONS))
    assert scores(score(*pair, bitdepth=depth, subsample=2, **OPTIONS)) == expected
    assert scores(push_all(*pair, bitdepth=depth, subsample=2, **OPTIONS)) == expected


@pytest.mark.parametrize(("depth", "chroma", "shrink"), [(10, "420", 1), (12, "444", 1), (8, "420", 2), (10, "422", 2)])
def test_other_formats_are_converted_as_files_are(videos, depth, chroma, shrink):
    distorted = tuple(plane[:, ::shrink, ::shrink] for plane in make_pair(depth=depth, chroma=chroma, noise=3)[1])
    Path("other.y4m").write_bytes(y4m(distorted, depth, chroma))
    expected = scores(score("ref.y4m", "other.y4m", **OPTIONS))
    assert scores(score(REFERENCE, distorted, bitdepth=depth, **OPTIONS)) == expected
    assert scores(score(REFERENCE, yuv(distorted, bitdepth=depth), **OPTIONS)) == expected
    assert scores(push_all(REFERENCE, distorted, bitdepth=depth, **OPTIONS)) == expected


def test_luma_alone():
    whole = score(REFERENCE, DISTORTED, model=MODEL)
    assert scores(score(LUMA, DISTORTED[0], model=MODEL)) == scores(whole)
    assert score(LUMA[0], DISTORTED[0][0], model=MODEL).frames["integer_adm2"] == [whole.frames["integer_adm2"][0]]
    assert list(score((LUMA[:3],), (DISTORTED[0][:3],), model=None, features="psnr").frames) == ["psnr_y"]
    with pytest.raises(Error, match="ciede"):
        score(LUMA, DISTORTED[0], model=None, features="ciede")


class OtherLibrary:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def from_bytes(plane, offset):
    return np.frombuffer(bytes(offset) + plane.tobytes(), plane.dtype, offset=offset).reshape(plane.shape)


LAYOUTS = {
    "padded": lambda plane: np.pad(plane, 3)[3:-3, 3:-3, 3:-3],
    "interleaved": lambda plane: np.stack([plane, plane * 0], axis=-1)[..., 0],
    "fortran": np.asfortranarray,
    "reversed": lambda plane: np.flip(np.flip(plane).copy()),
    "upside down": lambda plane: plane[:, ::-1].copy()[:, ::-1],
    "read-only": lambda plane: from_bytes(plane, 0),
    "unaligned": lambda plane: from_bytes(plane, 1),
    "big-endian": lambda plane: plane.astype(plane.dtype.newbyteorder(">")),
    "signed": lambda plane: plane.astype(np.int16) if plane.itemsize == 2 else plane,
}


@pytest.mark.parametrize("depth", [8, 10])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_in_memory(layout, depth):
    pair = make_pair(depth=depth)
    expected = scores(score(*pair, bitdepth=depth, **OPTIONS))
    laid_out = [tuple(map(LAYOUTS[layout], planes)) for planes in pair]
    assert scores(score(*laid_out, bitdepth=depth, **OPTIONS)) == expected
    assert scores(push_all(*laid_out, bitdepth=depth, **OPTIONS)) == expected


def test_a_cuda_tensor_is_ordered_before_the_default_stream():
    streams = []
    tensor = OtherLibrary(LUMA)
    tensor.__dlpack_device__ = lambda: (2, 0)
    tensor.__dlpack__ = lambda stream: streams.append(stream) or LUMA.__dlpack__()
    score(tensor, tensor, **OPTIONS)
    assert streams == [1, 1]


def test_dlpack_and_broadcast_arrays():
    still = np.broadcast_to(LUMA[0, 0], LUMA.shape)
    assert scores(score(OtherLibrary(LUMA), still, **OPTIONS)) == scores(score(LUMA, still.copy(), **OPTIONS))


@pytest.mark.parametrize("threads", [0, 4])
def test_arrays_may_be_refilled_at_once(threads):
    pair = make_pair(12, 320, 180)
    buffers = [tuple(np.empty_like(plane[0]) for plane in planes) for planes in pair]
    scorer = Scorer(threads=threads, **OPTIONS)
    for index in range(12):
        for buffer, plane in zip(buffers[0] + buffers[1], pair[0] + pair[1]):
            buffer[:] = plane[index]
        scorer.push(*buffers)
        for buffer in buffers[0] + buffers[1]:
            buffer.fill(0)
    result = scorer.finish()
    assert len(set(result.frames["integer_motion2"])) > 5
    assert scores(result) == scores(score(*pair, **OPTIONS))


def test_ladders():
    others = [DISTORTED, make_pair(noise=30)[1]]
    expected = [scores(score(REFERENCE, other, **OPTIONS)) for other in others]
    assert list(map(scores, score(REFERENCE, others, **OPTIONS))) == expected
    scorer = Scorer(**OPTIONS)
    for index in range(7):
        scorer.push(frame_of(REFERENCE, index), [frame_of(other, index) for other in others])
    with pytest.raises(UsageError, match="finish_ladder"):
        scorer.finish()
    assert list(map(scores, scorer.finish_ladder())) == expected


def test_scorers_on_several_threads():
    pairs = [make_pair(seed=seed) for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda pair: scores(push_all(*pair, **OPTIONS)), pairs))
    assert together == [scores(score(*pair, **OPTIONS)) for pair in pairs]


@pytest.mark.parametrize(
    ("video", "depth", "message"),
    [
        (LUMA / 255, None, "is float64"),
        (LUMA.astype(np.int64), None, "is int64"),
        (LUMA > 9, None, "is bool"),
        (LUMA.astype(object), None, "does not hold numbers"),
        (DEEP, None, "how many of its bits"),
        (DEEP, 8, "9 to 16, not 8"),
        (DEEP, 17, "8 to 16, not 17"),
        (LUMA, 10, "cannot hold"),
        (DEEP << 6, 10, "above the 10-bit maximum"),
        (DEEP, 9, "above the 9-bit maximum"),
        (-DEEP.astype(np.int16), 10, "above the 10-bit maximum"),
        (DEEP.astype(np.int16), 16, "9 to 15"),
        (np.dstack([LUMA[0]] * 3), None, r"\(height, width, channels\)"),
        (LUMA[:3], None, "frames or colour channels"),
        (np.stack([LUMA] * 3, axis=-1), None, r"lockstep_vmaf.rgb\(frames\)"),
        (LUMA[:0], None, "empty"),
        (REFERENCE[:2], None, "tuple of 2 planes"),
        ((LUMA, LUMA[:, :9], LUMA[:, :9]), None, "none of 4:2:0"),
        ((LUMA, LUMA[:5], LUMA[:5]), None, "7 and 5 frames"),
        ((LUMA, DEEP, DEEP), None, "both uint8 and uint16"),
        (np.broadcast_to(np.uint8(0), (20, 2**32 + 20)), None, "32768 a side"),
    ],
)
def test_ambiguous_arrays_are_refused(video, depth, message):
    with pytest.raises(UsageError, match=message):
        score(video, video, model=MODEL, bitdepth=depth)


def test_videos_must_match():
    for other, message in (LUMA[:6], "lengths differ"), ([], "no distorted"):
        with pytest.raises(UsageError, match=message):
            score(LUMA, other, model=MODEL)
    for other, message in (LUMA[0, :32], "96x32"), (LUMA[0].repeat(2, 0).repeat(2, 1), "192x128"):
        with pytest.raises(UsageError, match=message):
            Scorer(model=MODEL).push(LUMA[0], other)
    with pytest.raises(TypeError, match="numpy.stack"):
        score(list(LUMA), list(LUMA), model=MODEL)
    with pytest.raises(TypeError, match="only for files"):
        score(LUMA, LUMA, model=MODEL, stream_ref=1)


def test_a_refused_frame_changes_nothing():
    reference, distorted = (planes[0] for planes in make_pair(depth=10))
    scorer = Scorer(bitdepth=10, **OPTIONS)
    with pytest.raises(UsageError, match="frame 0: row 0"):
        scorer.push(reference[0, :32], distorted[0, :32] << 6)
    for index in range(7):
        frame = reference[index]
        scorer.push(frame, distorted[index])
        for bad in (frame, frame << 6), (frame[:32], frame[:32]), (frame, [frame, frame]), (reference, reference):
            with pytest.raises(UsageError):
                scorer.push(*bad)
    assert scores(scorer.finish()) == scores(score(reference, distorted, bitdepth=10, **OPTIONS))


def test_the_life_of_a_scorer():
    with pytest.raises(Error, match="vmaf_v9"):
        Scorer(model="vmaf_v9")
    with Scorer(model=MODEL) as scorer:
        with pytest.raises(UsageError, match="no frame"):
            scorer.finish()
        scorer.push(LUMA[0], LUMA[0])
        assert scorer.finish() is scorer.finish()
        with pytest.raises(UsageError, match="has finished"):
            scorer.push(LUMA[0], LUMA[0])
    with Scorer(model=MODEL) as abandoned:
        abandoned.push(LUMA[0], LUMA[0])
    with pytest.raises(UsageError, match="closed"):
        abandoned.finish()
