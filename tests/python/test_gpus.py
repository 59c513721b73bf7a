"""Which GPU a batch's worker takes, and the fallback of `auto`, with made-up GPUs and with stand-ins for the drivers."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import ray
from batches import FLAGS, assert_equals_single_run, private_ray
from lockstep_vmaf import _native, chunks, gpus, worker
from lockstep_vmaf.cluster import connected
from lockstep_vmaf.ray import Workers, score_manifest

MASKS = ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"]
ONLY_VULKAN = "--no_cuda --no_sycl --no_hip --no_metal"


def card(device, bus, integrated=False):
    return device, integrated, (0, bus, 0)


@pytest.fixture
def cards(monkeypatch):
    """What each back end lists."""
    listed = {}
    for mask in MASKS:
        monkeypatch.delenv(mask, raising=False)
    monkeypatch.setattr(_native, "list_gpus", lambda backend: listed.get(backend, []))
    return listed


def ways(ray_id, **options):
    return [" ".join(placed.get("flags", [])) for placed in gpus.ways_to_use(ray_id, options)]


@pytest.mark.parametrize("ray_id", ["1", "GPU-8932f937"])
def test_vulkan_finds_the_gpu_that_cuda_shows(cards, monkeypatch, ray_id):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", ray_id)
    cards.update(cuda=[card(0, 7)], vulkan=[card(0, 1), card(1, 3), card(2, 7)], hip=[card(0, 1)])
    assert ways(ray_id) == ["--backend=cuda --device=0", f"{ONLY_VULKAN} --device=2"]
    assert ways(ray_id, backend="vulkan") == ["--backend=vulkan --device=2"]
    assert ways(ray_id, flags=["--no_cuda"]) == [f"{ONLY_VULKAN} --device=2"]
    cards["vulkan"].pop()
    assert ways(ray_id, backend="vulkan") == []


def test_without_a_mask_rays_number_is_cudas(cards):
    cards.update(cuda=[card(0, 7), card(1, 3)], vulkan=[card(0, 3), card(1, 7)])
    assert ways("1") == ["--backend=cuda --device=1", f"{ONLY_VULKAN} --device=0"]


def test_other_makes_are_counted_along_the_bus(cards, monkeypatch):
    cards.update(vulkan=[card(0, 9), card(1, 3), card(2, 0, integrated=True)], hip=[(0, False, None)])
    assert [ways(ray_id) for ray_id in "0123"] == [*([f"{ONLY_VULKAN} --device={device}"] for device in (1, 0, 2)), []]
    monkeypatch.setenv("HIP_VISIBLE_DEVICES", "1")
    assert ways("1") == ["--no_cuda --no_vulkan --no_sycl --no_metal --device=0", f"{ONLY_VULKAN} --device=0"]


@pytest.mark.parametrize("options", [{"device": 1}, {"backend": "cpu"}, {"flags": ["--vulkan_device", "1"]}])
def test_a_device_that_the_user_chooses_is_kept(cards, options):
    cards.update(cuda=[card(0, 7)])
    assert list(gpus.ways_to_use("0", options)) == [options]


def test_a_local_ray_is_told_of_the_gpus_that_it_cannot_count(cards, monkeypatch):
    assert gpus.count_for_ray() is None
    cards["vulkan"] = [card(0, 0, integrated=True)]
    assert gpus.count_for_ray() == 1
    cards["vulkan"] += [card(1, 3), card(2, 7)]
    assert gpus.count_for_ray() == 2
    with monkeypatch.context() as patch:
        patch.setenv("HIP_VISIBLE_DEVICES", "1")
        assert gpus.count_for_ray() is None
    cards["cuda"] = [card(0, 7)]
    assert gpus.count_for_ray() is None


def in_new_process(function):
    """Ray keeps the access token of the first local Ray that a process starts, and private_ray() makes a new one."""
    program = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); import {__name__} as tests; tests.{function.__name__}()"
    with private_ray():
        run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False, timeout=900)
    assert run.returncode == 0, run.stderr


def score_on_two_made_up_gpus():
    folder, score_chunk, call_on_gpu = Path.cwd(), chunks.score_chunk, worker.call_on_gpu
    two = {"vulkan": [card(0, 3), card(1, 7)]}

    def make_up_gpus():
        from lockstep_vmaf import _native  # Each worker has its own copy.

        _native.list_gpus = lambda backend: two.get(backend, [])

    def with_two_gpus(*arguments):
        make_up_gpus()
        return call_on_gpu(*arguments)

    def on_the_cpu_instead(*arguments, flags, **options):
        (ray_id,) = ray.get_runtime_context().get_accelerator_ids()["GPU"]
        (folder / f"{ray_id}.gpu").write_text(flags[-1])
        while len(list(folder.glob("*.gpu"))) < 2:  # Both GPUs must be in use at once.
            time.sleep(0.05)
        return score_chunk(*arguments, flags=[*FLAGS, "--backend=cpu"], **options)

    make_up_gpus()
    chunks.score_chunk, worker.call_on_gpu = on_the_cpu_instead, with_two_gpus
    pairs = [("ref.y4m", "dis.y4m"), ("worse.y4m", "worse.y4m")]
    assert score_manifest(pairs, "out", workers=Workers(count=2, gpus=1), flags=FLAGS).failures == {}


@pytest.mark.usefixtures("cards")
def test_workers_of_a_local_ray_take_different_gpus(videos):
    in_new_process(score_on_two_made_up_gpus)
    assert {path.stem: path.read_text() for path in videos.glob("*.gpu")} == {"0": "--device=0", "1": "--device=1"}
    assert_equals_single_run("dis.y4m")


@pytest.fixture
def pascal(videos, monkeypatch):
    """Programs that start from now on see a GPU that is too old for CUDA, and that Vulkan can use."""
    standins = Path(os.environ["VMAF"]).parents[1] / "tests/gpu_standins"
    if not (standins / "libcuda.so.1").exists():
        pytest.skip("the stand-ins need a build with CUDA, Vulkan and tests")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(standins), prepend=os.pathsep)
    monkeypatch.setenv("STANDIN_CUDA_CAPABILITY", "61")
    monkeypatch.setenv("STANDIN_VULKAN_TYPE", "2")  # It stands for a discrete GPU.
    if b"vulkan 0:" not in subprocess.run([os.environ["VMAF"], "--list-devices"], capture_output=True, check=True).stdout:
        pytest.skip("there is no Vulkan device")


@pytest.mark.usefixtures("pascal")
def test_auto_falls_back_to_vulkan():
    program = """if True:
        import lockstep_vmaf
        result = lockstep_vmaf.score("ref.y4m", "dis.y4m", model=None, features="psnr", device="all")
        print(*result.backends.values(), *(said.code for said in result.diagnostics))"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert run.stdout == "vulkan device_unsupported\n", run.stderr


def score_on_half_a_gpu():
    gpus.count_for_ray = lambda: 1  # Ray would ask NVML, which has no stand-in.
    pairs = [("ref.y4m", "dis.y4m")]
    with connected(None, 1, with_gpus=True):
        assert score_manifest(pairs, "out", workers=Workers(gpus=0.5), flags=FLAGS).failures == {}
        refused = score_manifest(pairs, "refused", workers=Workers(gpus=0.5), flags=FLAGS, backend="cuda")
    (message,) = refused.failures.values()
    assert "7.5 or later" in message


@pytest.mark.usefixtures("pascal")
def test_a_worker_falls_back_to_vulkan_on_its_gpu():
    in_new_process(score_on_half_a_gpu)
    assert_equals_single_run("dis.y4m")
