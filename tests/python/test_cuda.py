"""PyTorch's CUDA tensors give the CPU's scores, to the bit."""

import numpy as np
import pytest
from clips import MODEL, frame_of, frames_of, make_film, make_pair, scores
from lockstep_vmaf import Scorer, UsageError, score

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
