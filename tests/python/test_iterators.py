"""Iterators, PyAV, images and files, in any mixture."""

import subprocess
import sys
import threading
from pathlib import Path

import av
import numpy as np
import pytest
from clips import MODEL, frames_of, make_film, make_pair, make_rgb_pair, scores, y4m
from lockstep_vmaf import (
    Error,
    Ladder,
    Scorer,
    UsageError,
    VmafWarning,
    luma,
    score,
    yuv,
)
from PIL import ExifTags, Image

OPTIONS = {"model": MODEL, "features": "psnr", "backend": "cpu"}
REFERENCE, DISTORTED = make_pair()


def decoded(path):
    with av.open(path) as container:
        yield from container.decode(video=0)


SOURCES = {
    "file": lambda planes, path: Path(path),
    "arrays": lambda planes, path: planes,
    "iterator": lambda planes, path: zip(*planes),
    "batches": lambda planes, path: yuv([frames_of(planes, range(3)), frames_of(planes, range(3, 7))]),
    "container": lambda planes, path: av.open(path),
    "stream": lambda planes, path: av.open(path).streams.video[0],
    "frames": lambda planes, path: decoded(path),
    "list of frames": lambda planes, path: list(decoded(path)),
}


@pytest.mark.parametrize("one", SOURCES)
def test_any_two_kinds_mix(videos, one):
    expected = scores(score("ref.y4m", "dis.y4m", **OPTIONS))
    for other in SOURCES.values():
        assert scores(score(SOURCES[one](REFERENCE, "ref.y4m"), other(DISTORTED, "dis.y4m"), **OPTIONS)) == expected
    ladder = score(SOURCES[one](REFERENCE, "ref.y4m"), [make(DISTORTED, "dis.y4m") for make in SOURCES.values()], **OPTIONS)
    assert [scores(result) for result in ladder] == [expected] * len(SOURCES)


def test_raw_files_and_the_options_of_files(videos):
    deep = make_pair(depth=10)
    Path("ref.yuv").write_bytes(b"".join(plane.tobytes() for frame in zip(*deep[0]) for plane in frame))
    result = score("ref.yuv", zip(*deep[1]), width=96, height=64, pixel_format="420", bitdepth=10, frame_cnt=4, **OPTIONS)
    assert scores(result) == scores(score(*(frames_of(planes, range(4)) for planes in deep), bitdepth=10, **OPTIONS))
    with pytest.raises(Error, match="would overwrite the input"):
        result.write_log("ref.yuv", "json")


@pytest.mark.parametrize(
    "encoding",
    [
        "-pix_fmt yuv420p10le -c:v ffv1 out.mkv",
        "-pix_fmt yuv422p -s 72x48 -c:v ffv1 out.mkv",
        "-pix_fmt nv12 -c:v rawvideo out.nut",
        "-pix_fmt yuyv422 -c:v rawvideo out.nut",
        "-pix_fmt yuvj420p -c:v mjpeg -q:v 2 out.mkv",
        "-vf scale=out_color_matrix=bt709:out_range=pc -color_range pc -colorspace bt709 -c:v ffv1 out.mkv",
        "-pix_fmt gray -c:v png out.mkv",
        "-pix_fmt rgba -c:v png out.mkv",
        "-pix_fmt rgb48be -c:v png out.mkv",
        "-pix_fmt pal8 -c:v png out.mkv",
    ],
)
def test_pyav_reads_as_files_are_read(videos, ffmpeg, encoding):
    path = encoding.split()[-1]
    ffmpeg(f"-i dis.y4m {encoding}")
    ffmpeg(f"-i ref.y4m {encoding.replace('-s 72x48', '').replace(path, 'ref_' + path)}")
    for reference in "ref_" + path, *([] if "png" in encoding or "bt709" in encoding else ["ref.y4m"]):
        with av.open(path) as container:
            result = score(reference, container, **OPTIONS)
        expected = score(reference, path, **OPTIONS)
        assert scores(result) == scores(expected)
        assert result.times == pytest.approx(expected.times)
        assert [said.code for said in result.diagnostics] == [said.code for said in expected.diagnostics]


def test_pyav_turns_a_video_upright(videos, ffmpeg):
    with av.open("turned.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, width=64, height=96, options={"qp": "0"})
        stream.set_display_rotation(90)
        for frame in zip(*DISTORTED):
            stacked = np.concatenate([np.rot90(plane, -1).ravel() for plane in frame]).reshape(-1, 64)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(stacked, "yuv420p")))
        container.mux(stream.encode())
    assert scores(score("ref.y4m", av.open("turned.mp4"), **OPTIONS)) == scores(score("ref.y4m", "dis.y4m", **OPTIONS))


def test_pyav_pairs_by_time(videos, ffmpeg):
    Path("film.y4m").write_bytes(y4m(make_film()))
    ffmpeg("-i film.y4m -vf select=not(mod(n\\,2)) -r 12.5 -c:v ffv1 half.mkv")
    assert score(av.open("film.y4m"), av.open("half.mkv"), **OPTIONS).frame_map == [(0, 0, 45, 2)]


def test_images(videos, ffmpeg):
    for name, frames in zip(["ref", "dis"], make_rgb_pair()):
        images = list(map(Image.fromarray, frames))
        images[0].save(f"{name}.png", save_all=True, append_images=images[1:])
        for index, image in enumerate(images):
            image.save(f"{name}{index}.png")
            image.convert("L").save(f"grey_{name}{index}.png")
    expected = score("ref%d.png", "dis%d.png", **OPTIONS)
    assert scores(score("ref%d.png", map(Image.open, sorted(Path().glob("dis?.png"))), **OPTIONS)) == scores(expected)
    assert scores(score(Image.open("ref.png"), Image.open("dis.png"), **OPTIONS)) == scores(expected)
    for grey in "", "grey_":
        ladder = score(Image.open(f"{grey}ref0.png"), [Image.open(f"{grey}dis0.png")] * 2, **OPTIONS)
        assert isinstance(ladder, Ladder)
        assert scores(ladder[1]) == scores(score(f"{grey}ref0.png", f"{grey}dis0.png", **OPTIONS))
    expected.write_report("report")
    assert "data:image/jpeg" in Path("report").read_text()


def test_an_image_is_turned_upright():
    image = Image.fromarray(make_rgb_pair()[0][0])
    turned = image.transpose(Image.Transpose.ROTATE_90)
    turned.getexif()[ExifTags.Base.Orientation] = 6
    assert scores(score(image, turned, **OPTIONS)) == scores(score(image, image, **OPTIONS))


def test_luma_of_full_range_is_noticed_beside_a_colour_video():
    film = make_film()
    stretched = ((film[0] - 16.0) * 255 / 219).round().astype(np.uint8)
    with pytest.warns(VmafWarning, match="full range"):
        assert score(film, luma(stretched), **OPTIONS).frames["psnr_y"].min() > 50


def test_iterators_are_aligned_as_pipes_are():
    film = make_film()
    stalled = frames_of(film, [*range(60), *[59] * 5, *range(60, 85)])
    result, expected = score(zip(*film), zip(*stalled), **OPTIONS), score(film, stalled, **OPTIONS)
    assert len(result.frame_map) == 2
    assert (scores(result), result.frame_map) == (scores(expected), expected.frame_map)


def test_an_iterator_that_ends_early_gets_a_warning():
    film = make_film()
    with pytest.warns(VmafWarning, match="distorted") as caught:
        assert len(score(film, zip(*frames_of(film, range(80))), **OPTIONS).frame_numbers) == 80
    assert caught[0].message.code == "ended_early"


@pytest.mark.parametrize("threads", [0, 4])
@pytest.mark.parametrize("failing_frame", [0, 1, 50])
@pytest.mark.parametrize("error", [KeyError("mine"), Error("mine"), KeyboardInterrupt()])
def test_an_exception_in_an_iterator_reaches_the_caller(error, failing_frame, threads):
    film = make_film()
    callers = set()

    def frames():
        for index, frame in enumerate(zip(*film)):
            callers.add(threading.get_ident())
            if index == failing_frame:
                raise error
            yield frame

    with pytest.raises(type(error)) as caught:
        score(film, frames(), threads=threads, **OPTIONS)
    assert caught.value is error
    assert caught.traceback[-1].name == "frames"
    assert callers == {threading.get_ident()}


MEMORY = """
import resource, sys, numpy as np, lockstep_vmaf
pictures = np.random.default_rng(0).integers(0, 256, (97, 16, 16, 3), np.uint8).repeat(4, 1).repeat(4, 2)
def video():
    return lockstep_vmaf.rgb(pictures[index % 97] for index in range(int(sys.argv[1])))
assert len(lockstep_vmaf.score(video(), video(), model=None, features="psnr", backend="cpu").frame_numbers) == int(sys.argv[1])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def test_an_iterator_keeps_no_pictures():
    short, long = (int(subprocess.check_output([sys.executable, "-c", MEMORY, str(frames)])) for frames in (2000, 20000))
    picture_kibibytes = 64 * 64 * 3 / 1024
    assert (long - short) / 18000 < picture_kibibytes / 20


def test_refusals(videos):
    frames = iter(REFERENCE[0])
    for reference, distorted, error, message in [
        (frames, luma(frames), UsageError, "open it twice"),
        (REFERENCE, iter([]), UsageError, "distorted gives no frame"),
        (REFERENCE[0], iter([*DISTORTED[0][:3], DISTORTED[0][3, :32]]), UsageError, "frame 3 of distorted is 96x32"),
        (REFERENCE, iter(["dis.y4m"]), TypeError, "a pattern"),
        (REFERENCE, iter([[1, 2]]), TypeError, "a list for a frame"),
        (REFERENCE, {"mine": DISTORTED}, TypeError, "a ladder is a list"),
        (REFERENCE[0], list(DISTORTED[0]), UsageError, r"iter\(frames\)"),
        (REFERENCE, 5, TypeError, "a video is a path"),
        (REFERENCE, "", UsageError, "empty path"),
        (luma("ref.y4m"), DISTORTED, TypeError, "declares its own format"),
        (REFERENCE, "absent.y4m", Error, "absent.y4m"),
    ]:
        with pytest.raises(error, match=message):
            score(reference, distorted, **OPTIONS)
    with pytest.raises(TypeError, match="for a frame"):
        Scorer(**OPTIONS).push(iter(REFERENCE[0]), iter(DISTORTED[0]))
