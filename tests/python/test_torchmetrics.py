"""PyTorch's tensors on the host, and the metric for torchmetrics."""

import importlib
import os

import numpy as np
import pytest
from clips import MODEL, make_rgb_pair, scores
from lockstep_vmaf import UsageError, VmafWarning, rgb, score

torch = importlib.import_module("torch") if os.environ.get("LOCKSTEP_REQUIRE_TOOLS") else pytest.importorskip("torch")
torchmetrics = importlib.import_module("torchmetrics")
VMAF = importlib.import_module("lockstep_vmaf.torchmetrics").VMAF

REFERENCE, DISTORTED = (frames.reshape(5, 3, 66, 98, 3) for frames in make_rgb_pair(frames=15))
TARGET, PREDS = (torch.from_numpy(clips).permute(0, 4, 1, 2, 3) / 255 for clips in (REFERENCE, DISTORTED))
EXPECTED = [score(rgb(reference), rgb(distorted), model=MODEL).mean for reference, distorted in zip(REFERENCE, DISTORTED)]


@pytest.mark.parametrize("kind", ["float16", "bfloat16", "float32", "float64"])
def test_tensors_in_a_graph(kind):
    pair = [(clips[0].to(getattr(torch, kind)).requires_grad_() * 1) for clips in (TARGET, PREDS)]
    result = score(*(rgb(each, "CTHW", data_range=1) for each in pair), model=MODEL)
    assert scores(result) == scores(score(rgb(REFERENCE[0]), rgb(DISTORTED[0]), model=MODEL))


def test_batches_add_up():
    metrics = torchmetrics.MetricCollection({"mean": VMAF(1, "NCTHW", model=MODEL), "each": VMAF(1, "NCTHW", model=MODEL, reduction="none")})
    assert metrics(PREDS[:2], TARGET[:2])["mean"].item() == pytest.approx(np.mean(EXPECTED[:2]))
    metrics.update(PREDS[2:], TARGET[2:])
    assert metrics.compute()["each"].tolist() == pytest.approx(EXPECTED)
    assert metrics.clone().compute()["mean"].item() == pytest.approx(np.mean(EXPECTED))
    metrics.reset()
    metrics.update(PREDS[4:].requires_grad_(), TARGET[4:])
    assert metrics.compute()["mean"].item() == pytest.approx(EXPECTED[4])
    assert not metrics.compute()["mean"].requires_grad


def test_a_collection_keeps_models_apart():
    metrics = torchmetrics.MetricCollection({"first": VMAF(1, "NCTHW", model=MODEL), "other": VMAF(1, "NCTHW", model=None, features="psnr")})
    metrics.update(PREDS[:0], TARGET[:0])
    metrics.update(PREDS, TARGET)
    assert metrics.compute()["first"].item() == pytest.approx(np.mean(EXPECTED))
    assert metrics.compute()["other"].item() < 40


def test_layouts():
    short = [score(rgb(one[:2]), rgb(other[:2]), model=MODEL).mean for one, other in zip(REFERENCE, DISTORTED)]
    for axes in (0, 1, 2, 3, 4), (0, 2, 1, 3, 4), (0, 2, 3, 4, 1):
        assert VMAF(1, model=MODEL)(PREDS[:, :, :2].permute(axes), TARGET[:, :, :2].permute(axes)).item() == pytest.approx(np.mean(short))
    assert VMAF(layout="BTHWC", model=MODEL)(*map(torch.from_numpy, (DISTORTED, REFERENCE))).item() == pytest.approx(np.mean(EXPECTED))
    pictures = VMAF(1, "NCHW", reduction="none", model=MODEL)(PREDS[:, :, 0], TARGET[:, :, 0])
    assert pictures.tolist() == pytest.approx([score(rgb(one[0]), rgb(other[0]), model=MODEL).mean for one, other in zip(REFERENCE, DISTORTED)])


def test_a_young_network_gets_one_warning():
    noise = torch.randn(TARGET.shape, generator=torch.Generator().manual_seed(0))
    metric = VMAF(1, "NCTHW", model=MODEL)
    metric.update(noise[:2], TARGET[:2])
    metric.update(noise[2:], TARGET[2:])
    with pytest.warns(VmafWarning) as caught:
        assert metric.compute() < min(EXPECTED)
    assert [each.message.fields for each in caught] == [{"count": ((noise < 0) | (noise > 1)).sum()}]


def test_refusals():
    for act, message in [
        (lambda: VMAF(1, "CTHW"), "layout"),
        (lambda: VMAF(1, reduction="sum"), "reduction"),
        (lambda: VMAF(-1, model=MODEL), "data_range"),
        (lambda: VMAF(1, "NCTHW", model=MODEL).update(PREDS[0], TARGET[0]), "of the layout NCTHW"),
        (lambda: VMAF(layout="NCTHW", model=MODEL).update(PREDS, TARGET), "data_range=1"),
        (lambda: VMAF(255, "NCTHW", model=MODEL).update(PREDS, TARGET), "real data_range"),
        (lambda: VMAF(1, "NCTHW", model=MODEL).update(PREDS, TARGET * 255), "real data_range"),
        (lambda: VMAF(1, model=MODEL).update(PREDS, TARGET), "name them"),
        (lambda: VMAF(1, model=MODEL).update(PREDS[:, :, 0], TARGET[:, :, 0]), "name them"),
        (lambda: VMAF(1, "NCTHW", model=MODEL).update(PREDS * torch.nan, TARGET), "NaN"),
    ]:
        with pytest.raises(UsageError, match=message):
            act()


def validate(rank, store):
    torch.distributed.init_process_group("gloo", f"file://{store}", rank=rank, world_size=2)
    # The shares are uneven, and then one process has nothing at all.
    for shares in (slice(0, 1), slice(1, 5)), (slice(0, 0), slice(0, 5)):
        mean, each = VMAF(1, "NCTHW", model=MODEL), VMAF(1, "NCTHW", model=MODEL, reduction="none")
        for clip in range(5)[shares[rank]]:
            for metric in mean, each:
                metric.update(PREDS[clip : clip + 1], TARGET[clip : clip + 1])
        assert mean.compute().item() == pytest.approx(np.mean(EXPECTED))
        assert each.compute().tolist() == pytest.approx(EXPECTED)
    torch.distributed.destroy_process_group()


def test_distributed_validation(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(validate, (tmp_path / "store",), nprocs=2)
