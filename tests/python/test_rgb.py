"""RGB in memory gives the scores of the same pictures in an RGB file."""

import numpy as np
import pytest
from clips import MODEL, make_film, make_rgb_pair, scores, write_rgb
from lockstep_vmaf import Error, Scorer, UsageError, VmafWarning, rgb, score
from PIL import Image

# PSNR has all three planes, and shows a single sample that is off.
OPTIONS = {"model": MODEL, "features": "psnr", "backend": "cpu"}
REFERENCE, DISTORTED = make_rgb_pair()


@pytest.fixture
def of_files(videos, ffmpeg):
    return scores(score(write_rgb("ref.mkv", REFERENCE), write_rgb("dis.mkv", DISTORTED), **OPTIONS))


def channels_first(frames):
    return np.ascontiguousarray(frames.transpose(0, 3, 1, 2))


def refilled(frames):
    buffer = np.empty_like(frames[0])
    for frame in frames:
        buffer[:] = frame
        yield buffer
    buffer[:] = 0


WAYS = {
    "uint8": rgb,
    "NCHW": lambda frames: rgb(channels_first(frames), layout="NCHW"),
    "layout by shape": lambda frames: rgb(channels_first(frames)),
    "CTHW": lambda frames: rgb(frames.transpose(3, 0, 1, 2), "CTHW"),
    "NWHC": lambda frames: rgb(frames.transpose(0, 2, 1, 3).copy(), "nwhc"),
    "BGR": lambda frames: rgb(frames[..., ::-1].copy(), order="BGR"),
    "negative strides": lambda frames: rgb(np.flip(np.flip(frames).copy())),
    "BGRA": lambda frames: rgb(frames[..., [2, 1, 0, 0]], order="BGR"),
    "planes": lambda frames: rgb(tuple(channels_first(frames).swapaxes(0, 1))),
    "float16": lambda frames: rgb((frames / 255).astype(np.float16), data_range=1),
    "float32": lambda frames: rgb(channels_first(frames).astype(np.float32) / 255, data_range=1.0),
    "float64": lambda frames: rgb(frames / 255, data_range=1),
    "floats to 255": lambda frames: rgb(frames.astype(np.float32), data_range=255),
    "floats around zero": lambda frames: rgb(frames.astype(np.float32) / 127.5 - 1, data_range=(-1, 1)),
    "between levels": lambda frames: rgb((frames + 0.49 * np.sin(frames * 1.0)).clip(0, 255), data_range=255),
    "int16": lambda frames: rgb(frames.astype(np.int16), bitdepth=8),
    "int32": lambda frames: rgb(frames.astype(np.int32), data_range=255),
    "int64": lambda frames: rgb(frames.astype(np.int64), bitdepth=8),
    "list": lambda frames: rgb(list(frames)),
    "refilled iterator": lambda frames: rgb(refilled(frames / 255), "NHWC", data_range=1),
    "batches": lambda frames: rgb(iter([channels_first(frames[:4]), channels_first(frames[4:])]), "NCHW"),
    "marked items": lambda frames: (rgb(frame) for frame in frames),
    "Pillow": lambda frames: [Image.fromarray(frame) for frame in frames],
    "marked Pillow": lambda frames: rgb(map(Image.fromarray, frames), "NCHW"),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_scores_as_files_do(of_files, way):
    assert scores(score(WAYS[way](REFERENCE), WAYS[way](DISTORTED), **OPTIONS)) == of_files
    assert scores(score("ref.mkv", WAYS[way](DISTORTED), **OPTIONS, threads=3)) == of_files


@pytest.mark.parametrize("cpumask", [0, 32, 48, 56, 63])
def test_every_instruction_set(of_files, cpumask):
    assert scores(score(WAYS["float32"](REFERENCE), WAYS["float64"](DISTORTED), cpumask=cpumask, **OPTIONS)) == of_files


def test_pushed_frames_and_batches(of_files):
    scorer = Scorer(**OPTIONS)
    for reference, distorted in zip(refilled(REFERENCE[:3]), DISTORTED):
        with pytest.raises(UsageError, match="NaN"):
            scorer.push(rgb(reference), rgb(np.full(distorted.shape, np.nan), data_range=1))
        scorer.push(rgb(reference), Image.fromarray(distorted))
    scorer.push(rgb(REFERENCE[3:]), rgb(DISTORTED[3:] / 255, data_range=1))
    assert scores(scorer.finish()) == of_files


@pytest.mark.parametrize("depth", [10, 12, 16])
def test_deep_rgb(videos, ffmpeg, depth):
    pair = make_rgb_pair(depth=depth)
    files = write_rgb("ref.mkv", pair[0], depth), write_rgb("dis.mkv", pair[1], depth)
    expected = scores(score(*files, **OPTIONS))
    assert scores(score(*map(rgb, pair), bitdepth=depth, **OPTIONS)) == expected
    assert scores(score(*(rgb(iter(each / (2**depth - 1)), data_range=1, bitdepth=depth) for each in pair), **OPTIONS)) == expected
    assert scores(score(rgb(pair[0], bitdepth=depth), rgb(DISTORTED), **OPTIONS)) == scores(score(files[0], write_rgb("8.mkv", DISTORTED), **OPTIONS))


@pytest.mark.parametrize("matrix", ["bt709", "smpte170m", "bt2020nc", "fcc", "smpte240m"])
def test_rgb_gets_the_matrix_of_a_yuv_file(of_files, ffmpeg, matrix):
    family = matrix.removesuffix("nc")
    ffmpeg(f"-i dis.mkv -vf scale=out_color_matrix={family} -pix_fmt yuv420p -colorspace {matrix} -c:v ffv1 yuv.mkv")
    expected = scores(score("ref.mkv", "yuv.mkv", **OPTIONS))
    assert scores(score(rgb(REFERENCE), "yuv.mkv", **OPTIONS)) == expected
    assert scores(score(rgb(iter(REFERENCE)), "yuv.mkv", **OPTIONS)) == expected


def test_rgb_gets_the_range_of_a_yuv_file(of_files, ffmpeg):
    ffmpeg("-i dis.mkv -vf scale=out_color_matrix=bt709:out_range=pc -pix_fmt yuv444p -colorspace bt709 -color_range pc -c:v ffv1 yuv.mkv")
    # libswscale's change of range is not rounded to the nearest level, so a few samples differ.
    assert score(rgb(REFERENCE), "yuv.mkv", **OPTIONS).mean == pytest.approx(score("ref.mkv", "yuv.mkv", **OPTIONS).mean, abs=0.05)


@pytest.mark.parametrize("scaler", [None, "spline"])
def test_a_ladder_of_sizes_is_scaled_as_files_are(of_files, scaler):
    smaller = np.stack([Image.fromarray(frame).resize((74, 50)) for frame in DISTORTED])
    expected = score("ref.mkv", ["dis.mkv", write_rgb("small.mkv", smaller)], scaler=scaler, **OPTIONS)
    ladder = score(rgb(REFERENCE), [rgb(iter(DISTORTED)), rgb(smaller)], scaler=scaler, **OPTIONS)
    assert list(map(scores, ladder)) == list(map(scores, expected))
    assert "scaled" in [said.code for said in ladder[1].diagnostics]


def test_perceptual_metrics_get_the_depth_that_files_get(of_files):
    options = {"model": None, "features": ["ssimulacra2", "butteraugli"], "backend": "cpu"}
    assert scores(score(rgb(REFERENCE), rgb(DISTORTED), **options)) == scores(score("ref.mkv", "dis.mkv", **options))


@pytest.mark.parametrize("wrap", [np.asarray, iter])
def test_floats_outside_the_range_are_clipped_and_counted(wrap):
    wild = DISTORTED / 200 - 0.1
    with pytest.warns(VmafWarning, match="were clipped") as caught:
        ladder = score(rgb(REFERENCE), [rgb(DISTORTED), rgb(wrap(wild), data_range=1)], **OPTIONS)
    assert [(each.message.code, each.message.fields["count"]) for each in caught] == [("rgb_clipped", ((wild < 0) | (wild > 1)).sum())]
    assert [len(result.warnings) for result in ladder] == [0, 1]
    assert scores(ladder[1]) == scores(score(rgb(REFERENCE), rgb(wild.clip(0, 1), data_range=1), **OPTIONS))


def test_a_range_around_zero_without_negative_samples_gets_a_warning():
    with pytest.warns(VmafWarning, match="no sample of distorted is below 0"):
        score(rgb(REFERENCE), rgb(DISTORTED / 255, data_range=(-1, 1)), pair="order", **OPTIONS)


def test_one_channel_is_grey():
    grey = [frames[..., 1:2] for frames in (REFERENCE, DISTORTED)]
    expected = scores(score(*(rgb(frames.repeat(3, 3)) for frames in grey), **OPTIONS))
    assert scores(score(*(rgb(channels_first(frames) / 255, data_range=1) for frames in grey), **OPTIONS)) == expected


def test_one_video_in_bgr_is_refused():
    colourful = np.stack([make_film(12)[0], make_film(12)[0][:, ::-1] // 2, make_film(12)[0][:, :, ::-1]], axis=-1)
    with pytest.raises(Error, match='order="BGR"'):
        score(rgb(colourful), rgb(colourful[..., ::-1] & 0xFC), **OPTIONS)


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_one_undefined_sample_is_an_error(kind, value):
    broken = (DISTORTED / 255).astype(kind)
    broken[4, -1, -1, 2] = value
    with pytest.raises(UsageError, match="distorted, frame 4: 1 samples are NaN"):
        score(rgb(REFERENCE), rgb(broken, data_range=1), **OPTIONS, threads=2)


@pytest.mark.parametrize(
    ("video", "message"),
    [
        (rgb(REFERENCE / 255), "data_range=1"),
        (rgb(REFERENCE / 255, data_range=255), "no sample of reference is above 1"),
        (rgb(REFERENCE * 1.0, data_range=1), "of the samples of reference lie outside 0 to 1"),
        (rgb(REFERENCE, data_range=1), "leave data_range out"),
        (rgb(REFERENCE, bitdepth=10), "cannot hold 10 bits"),
        (rgb(REFERENCE.astype(np.uint16)), "how many of its bits"),
        (rgb(REFERENCE.astype(np.uint16), bitdepth=16), "no sample of reference is above 255"),
        (rgb(REFERENCE.astype(np.int64) - 9, bitdepth=8), "lie outside 0 to 255"),
        (rgb(REFERENCE > 9), "is bool"),
        (rgb(REFERENCE, "NCHW"), "makes its channels 66"),
        (rgb(REFERENCE, "HWC"), "name the axis of frames"),
        (rgb(REFERENCE[:, :3]), "where the channels are"),
        (rgb(REFERENCE[:4].transpose(3, 0, 1, 2)), "where the channels are"),
        (rgb(REFERENCE[None]), "torchmetrics"),
        (rgb(REFERENCE[0, ..., 0]), "an axis of one channel"),
        (rgb(tuple(REFERENCE[:3])), "frames as a list"),
        (rgb([]), "gives no frame"),
    ],
)
def test_refusals(video, message):
    with pytest.raises(UsageError, match=message):
        score(video, rgb(DISTORTED), **OPTIONS, pair="order")


@pytest.mark.parametrize("arguments", [{"layout": "BGR"}, {"layout": "NCTHW"}, {"order": "GBR"}, {"data_range": (1, 0)}, {"bitdepth": 7}])
def test_bad_marks(arguments):
    with pytest.raises(UsageError, match=next(iter(arguments))):
        rgb(REFERENCE, **arguments)
