"""PyTorch's CUDA tensors give the CPU's scores, to the bit."""

import numpy as np
import pytest
from clips import (
    MODEL,
    frame_of,
    frames_of,
    make_film,
    make_pair,
    make_rgb_pair,
    scores,
    write_rgb,
)
from lockstep_vmaf import Scorer, UsageError, VmafWarning, empty_cache, rgb, score

torch = pytest.importorskip("torch")
if not torch.cuda.is_available():
    pytest.skip("there is no CUDA device", allow_module_level=True)

OPTIONS = {"model": MODEL, "features": ["psnr", "motion:motion_five_frame_window=true"]}
BUSY_CYCLES = 20_000_000  # some milliseconds, in which a copy that ignored the stream would read stale samples


def on_gpu(planes):
    return tuple(torch.from_numpy(plane.view(np.int16) if plane.itemsize == 2 else plane).cuda() for plane in planes)


def on_cpu(reference, distorted, depth=8):
    return scores(score(reference, distorted, backend="cpu", bitdepth=depth, **OPTIONS))


LAYOUTS = {
    "contiguous": lambda plane: plane,
    "padded": lambda plane: torch.nn.functional.pad(plane, (3, 2, 1, 1))[:, 1:-1, 3:-2],
    "interleaved": lambda plane: torch.stack([plane * 0, plane], dim=-1)[..., 1],
    "transposed": lambda plane: plane.transpose(1, 2).contiguous().transpose(1, 2),
    "unsigned": lambda plane: plane.view(torch.uint16) if plane.element_size() == 2 else plane,
}


@pytest.mark.parametrize("depth", [8, 10])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout(layout, depth):
    pair = make_pair(7, 323, 181, depth)
    result = score(*(tuple(map(LAYOUTS[layout], on_gpu(planes))) for planes in pair), bitdepth=depth, **OPTIONS)
    assert set(result.backends.values()) == {"cuda"}
    assert scores(result) == on_cpu(*pair, depth)


@pytest.mark.parametrize("depth", [8, 10])
@pytest.mark.parametrize("make_stream", [torch.cuda.default_stream, torch.cuda.Stream])
def test_refilling_on_a_busy_stream(make_stream, depth):
    pair = make_pair(40, 320, 180, depth)
    planes = on_gpu(pair[0] + pair[1])
    buffers = tuple(torch.zeros_like(plane[0]) for plane in planes)
    torch.cuda.synchronize()
    scorer = Scorer(bitdepth=depth, **OPTIONS)
    with torch.cuda.stream(make_stream()):
        for index in range(40):
            torch.cuda._sleep(BUSY_CYCLES)
            for buffer, plane in zip(buffers, planes):
                buffer.copy_(plane[index])
            scorer.push(buffers[:3], buffers[3:])
            for buffer in buffers:
                buffer.zero_()
    assert scores(scorer.finish()) == on_cpu(*pair, depth)


def test_the_cpu_takes_cuda_tensors_and_the_gpu_host_ones():
    pair = make_pair()
    pinned = [tuple(torch.from_numpy(plane).pin_memory() for plane in planes) for planes in pair]
    assert on_cpu(*map(on_gpu, pair)) == on_cpu(*pair)
    assert scores(score(*pinned, backend="cuda", **OPTIONS)) == on_cpu(*pair)


def test_a_ladder_from_both_memories():
    reference, distorted = make_pair()
    worse = make_pair(noise=30)[1]
    scorer = Scorer(**OPTIONS)
    for index in range(7):
        scorer.push(on_gpu(frame_of(reference, index)), [frame_of(distorted, index), on_gpu(frame_of(worse, index))])
    assert list(map(scores, scorer.finish_ladder())) == [on_cpu(reference, distorted), on_cpu(reference, worse)]


def test_refusals():
    luma = on_gpu(make_pair(depth=10)[0])[0]
    with pytest.raises(UsageError, match="above the 10-bit maximum"):
        score(luma, luma * 4, bitdepth=10, **OPTIONS)
    with pytest.raises(UsageError, match="fit 8 bits"):
        score(luma // 4, luma // 4, bitdepth=10, **OPTIONS)
    with pytest.raises(UsageError, match="float16"):
        score(luma.half(), luma.half(), **OPTIONS)
    with pytest.raises(UsageError, match="different devices"):
        score((luma, luma.cpu(), luma), (luma, luma, luma), bitdepth=10, **OPTIONS)


def test_tensors_are_aligned_where_they_lie():
    film = make_film()
    stalled = frames_of(film, [*range(60), *[59] * 5, *range(60, 85)])
    on_device, on_host = score(on_gpu(film), on_gpu(stalled), **OPTIONS), score(film, stalled, backend="cpu", **OPTIONS)
    assert len(on_device.frame_map) == 2
    assert (scores(on_device), on_device.findings) == (scores(on_host), on_host.findings)


RGB_WAYS = {
    "uint8": rgb,
    "float32": lambda frames: rgb(frames.permute(0, 3, 1, 2).contiguous() / 255, "NCHW", data_range=1),
    "channels last": lambda frames: rgb(frames.permute(0, 3, 1, 2) / 127.5 - 1, data_range=(-1, 1)),
    "bfloat16 BGR": lambda frames: rgb(frames.flip(3).bfloat16(), data_range=255, order="BGR"),
    "float64": lambda frames: rgb(frames.double() / 255, data_range=1),
    "iterator": lambda frames: rgb((frame.half() / 255 for frame in frames), data_range=1),
    "batches": lambda frames: rgb(iter(frames.split(4))),
}


@pytest.mark.parametrize("size", [(64, 64), (323, 181)])
@pytest.mark.parametrize("way", RGB_WAYS)
def test_rgb(way, size):
    pair = make_rgb_pair(7, *size)
    tensors = [torch.from_numpy(frames).cuda() for frames in pair]
    expected = on_cpu(*map(rgb, pair))
    for options in {}, {"threads": 0}, {"backend": "cpu"}, {"as_is": True}:
        assert scores(score(*map(RGB_WAYS[way], tensors), **OPTIONS, **options)) == expected
    assert scores(score(rgb(pair[0]), RGB_WAYS[way](tensors[1]), **OPTIONS)) == expected


def test_rgb_scores_as_files_do(videos, ffmpeg):
    reference, distorted = make_rgb_pair(7, 324, 180)
    smaller = distorted[:, ::2, ::2].repeat(3, 1).repeat(3, 2)[:, ::2, ::2].copy()
    files = [write_rgb(f"{index}.mkv", frames) for index, frames in enumerate([reference, distorted, smaller])]
    tensors = [RGB_WAYS["float32"](torch.from_numpy(frames).cuda()) for frames in (reference, distorted, smaller)]
    expected = list(map(scores, score(files[0], files[1:], backend="cpu", **OPTIONS)))
    for first in tensors[0], files[0]:
        ladder = score(first, tensors[1:], **OPTIONS)
        assert set(ladder[1].backends.values()) == {"cuda"}
        assert list(map(scores, ladder)) == expected


def test_rgb_is_counted_on_a_busy_stream():
    reference, distorted = (torch.from_numpy(frames).cuda() / 255 for frames in make_rgb_pair(7, 323, 181))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(BUSY_CYCLES)
        wild = distorted * 1.25
        with pytest.warns(VmafWarning) as caught:
            score(rgb(reference, data_range=1), rgb(wild, data_range=1), **OPTIONS)
    assert caught[0].message.fields["count"] == (wild > 1).sum()
    wild[5, 3, 2, 1] = torch.nan
    with pytest.raises(UsageError, match="frame 5: 1 samples are NaN"):
        score(rgb(reference, data_range=1), rgb(wild, data_range=1), **OPTIONS)


def test_cached_memory_can_be_freed():
    frames = rgb(torch.zeros(16, 3, 1080, 1920, dtype=torch.uint8, device="cuda"))
    score(frames, frames, **OPTIONS)
    free_before, _ = torch.cuda.mem_get_info()
    empty_cache()
    assert 50e6 < torch.cuda.mem_get_info()[0] - free_before < 2e9


def test_torchmetrics():
    metric = pytest.importorskip("lockstep_vmaf.torchmetrics").VMAF(1, "NTHWC", model=MODEL).cuda()
    pair = make_rgb_pair(7, 323, 181)
    target, preds = (torch.from_numpy(frames).cuda().expand(2, -1, -1, -1, -1) / 255 for frames in pair)
    value = metric(preds, target)
    assert value.is_cuda
    assert value.item() == pytest.approx(score(*map(rgb, pair), model=MODEL).mean)
