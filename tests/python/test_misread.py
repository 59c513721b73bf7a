"""Samples that are plainly something else than their arrays say are refused, and no others."""

import numpy as np
import pytest
from clips import MODEL, frame_of, make_pair, make_rgb_pair, scores
from lockstep_vmaf import Scorer, UsageError, VmafWarning, luma, score, yuv

REFERENCE, DISTORTED = make_pair()
Y, U, V = REFERENCE
RGB = tuple(make_rgb_pair()[0].transpose(3, 0, 1, 2))


def i420(y, u, v):
    return np.concatenate([plane.reshape(len(y), -1, y.shape[2]) for plane in (y, u, v)], axis=1)


def nv12(y, u, v):
    return np.concatenate([y, np.stack([u, v], axis=-1).reshape(len(y), -1, y.shape[2])], axis=1)


def soft(chroma):
    return chroma // 4 + 96


def pushed(video, **options):
    scorer = Scorer(**options)
    for frame in zip(*video) if isinstance(video, tuple) else video:
        scorer.push(frame, frame)
    return scorer.finish()


def streamed(video, **options):
    return score(*(zip(*video) if isinstance(video, tuple) else iter(video) for _ in range(2)), **options)


def whole(video, **options):
    return score(video, video, **options)


MISREAD = {
    "RGB": (RGB, None, "rgb_as_yuv", r"rgb\(\(r, g, b\)\)"),
    "one RGB frame": (tuple(plane[:1] for plane in RGB), None, "rgb_as_yuv", "RGB"),
    "RGB after black": (tuple(np.concatenate([plane[:2] * 0, plane]) for plane in RGB), None, "rgb_as_yuv", "RGB"),
    "deep BGR": (tuple(plane.astype(np.uint16) << 2 for plane in RGB[::-1]), 10, "rgb_as_yuv", "RGB"),
    "I420": (i420(Y, soft(U), soft(V)), None, "stacked_planes", r"I420.*\[\.\.\., :64, :\]"),
    "grey I420": (i420(Y, U * 0 + 128, V * 0 + 128), None, "stacked_planes", "I420"),
    "NV12": (nv12(Y, soft(U), soft(V) + 20), None, "stacked_planes", "NV12"),
    "8 bits as 10": (tuple(plane.astype(np.uint16) for plane in REFERENCE), 10, "range_unused", "as uint8"),
    "8-bit luma as 10": (Y.astype(np.uint16), 10, "range_unused", "as uint8"),
    "10 bits as 16": (Y.astype(np.uint16) << 2, 16, "range_unused", "give bitdepth=10"),
}


@pytest.mark.parametrize("way", [whole, streamed, pushed])
@pytest.mark.parametrize("case", MISREAD)
def test_misread_samples_are_refused(case, way):
    video, depth, code, remedy = MISREAD[case]
    with pytest.raises(UsageError, match=remedy) as caught:
        way(video, model=MODEL, bitdepth=depth)
    assert caught.value.code == code
    assert way(video, model=MODEL, bitdepth=depth, as_is=True).mean > 90


def test_a_mark_settles_it():
    assert whole(yuv(RGB), model=MODEL).mean > 90
    assert whole(luma(i420(Y, soft(U), soft(V))), model=MODEL).height == 96


def test_videos_that_only_resemble_those():
    ink = (Y > 128).astype(np.uint8)
    magenta_on_black = 16 + 62 * ink, 128 + 86 * ink, 128 + 102 * ink
    grey_lower_third = np.concatenate([Y, np.full((7, 32, 96), 100, np.uint8)], axis=1)
    stacked_once = np.concatenate([i420(Y, soft(U), soft(V))[:2], make_pair(height=96)[0][0]])
    for video in magenta_on_black, grey_lower_third, stacked_once, make_pair(chroma="444")[0]:
        assert whole(video, model=MODEL).mean > 90
    fade_in = np.concatenate([Y.astype(np.uint16), Y.astype(np.uint16) << 2])
    for video in fade_in, np.zeros_like(fade_in):
        assert streamed(video, model=MODEL, bitdepth=10).mean > 90


def test_dark_luma_gets_a_warning():
    dark = Y.astype(np.uint16) // 2 + 64
    with pytest.warns(VmafWarning, match="very dark"):
        assert whole(dark, model=MODEL, bitdepth=10).mean > 90


@pytest.mark.parametrize("frames", [1, 3, 4, 7])
def test_luma_of_any_shape(frames):
    pair = Y[:frames], DISTORTED[0][:frames]
    expected = scores(score(*((each,) for each in pair), model=MODEL))
    for shaped in np.asarray, list, lambda each: each[:, None], lambda each: each[None], lambda each: each[..., None]:
        assert scores(score(*(luma(shaped(each)) for each in pair), model=MODEL)) == expected
    with pytest.raises(TypeError, match="only the first"):
        whole(luma(frame_of(REFERENCE, 0)), model=MODEL)
