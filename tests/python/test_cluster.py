"""Batches that start their own Ray, or join two nodes on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import ray
from batches import (
    FLAGS,
    assert_equals_single_run,
    pooled_rows,
    private_ray,
    write_manifest,
)
from lockstep_vmaf import Error, chunks, worker
from lockstep_vmaf.cluster import connected, on_loopback
from lockstep_vmaf.ray import Workers, score_manifest
from ray.cluster_utils import Cluster

pytestmark = pytest.mark.usefixtures("videos")


def command(*words):
    line = [sys.executable, "-m", "lockstep_vmaf.batch", "pairs.csv", "-o", "out", "--chunk_frames", "2", *words, "--", *FLAGS]
    return subprocess.run(line, capture_output=True, text=True, check=False, timeout=900)


@pytest.fixture(scope="module")
def cluster():
    with private_ray(), on_loopback():
        nodes = Cluster()
        try:
            for gpus in [1, 0]:  # to Ray, a GPU is only a number
                nodes.add_node(num_cpus=1, num_gpus=gpus, resources={"TPU": 0}, include_dashboard=False, wait=False)
            nodes.wait_for_nodes(timeout=600)
            yield nodes
        finally:
            nodes.shutdown()


def test_the_command_starts_a_local_ray():
    write_manifest("dis.y4m")
    with private_ray():
        run = command("--workers", "2")
    assert (run.returncode, run.stdout) == (0, ""), run.stderr
    assert "1 scored, 0 finished earlier, 0 failed\n" in run.stderr
    assert_equals_single_run("dis.y4m")


def test_sigterm_ends_a_batch_cleanly():
    import psutil  # Ray bundles this module.

    with open("long.yuv", "wb") as video:
        video.truncate(640 * 360 * 3 // 2 * 10**6)  # It takes no room, and an hour to score.
    Path("pairs.csv").write_text("reference,distorted\nref.y4m,dis.y4m\nlong.yuv,long.yuv\n")
    Path("ref.y4m").write_bytes(b"YUV4MPEG2 W640 H360 F25:1\nFRAME\n" + bytes(640 * 360 * 3 // 2))
    Path("dis.y4m").write_bytes(Path("ref.y4m").read_bytes())
    words = ["pairs.csv", "-o", "out", "--", *FLAGS, "-w", "640", "-h", "360", "-p", "420", "-b", "8"]
    with private_ray(), subprocess.Popen([sys.executable, "-m", "lockstep_vmaf.batch", *words], stderr=subprocess.PIPE, text=True) as run:
        while not any(Path("out").glob("frames/[!.]*")):
            assert run.poll() is None
            time.sleep(0.1)
        children = psutil.Process(run.pid).children(recursive=True)
        run.terminate()
        said = run.communicate(timeout=120)[1]
    assert (run.returncode, said.splitlines()[-1]) == (143, "vmaf-batch: stopped; the same command goes on from here")
    assert "Traceback" not in said and "SIGTERM" not in said
    assert [row["error"] for row in pooled_rows().values()] == [None, "the batch was stopped before this pair"]
    assert [child for child in psutil.wait_procs(children, timeout=60)[1] if child.status() != psutil.STATUS_ZOMBIE] == []


def test_a_local_ray_refuses_workers_that_cannot_fit():
    write_manifest("dis.y4m")
    with private_ray():
        run = command("--cpus", "100000")
    assert run.returncode == 255
    assert "each worker needs 100000 CPU" in run.stderr


def test_a_wrong_address_is_refused_at_once():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address, cause in {f"127.0.0.1:{deaf.getsockname()[1]}": "refused", "local": "HOST:PORT", "": "HOST:PORT"}.items():
            with pytest.raises(Error, match=f"cannot join the cluster.*{cause}"):
                score_manifest([("ref.y4m", "dis.y4m")], "out", workers=Workers(address), flags=FLAGS)


def test_gpu_workers_get_a_share(cluster, monkeypatch):
    call = worker.call

    def on_the_cpu_instead(function, folder, options, *arguments):
        assert ray.get_runtime_context().get_assigned_resources() == {"CPU": 1, "GPU": 0.5}
        return call(function, folder, options | {"backend": "cpu"}, *arguments)

    monkeypatch.setattr(worker, "call_on_gpu", on_the_cpu_instead)
    assert not score_manifest([("ref.y4m", "dis.y4m")], "out", workers=Workers(cluster.address, gpus=0.5), flags=FLAGS).failures
    assert_equals_single_run("dis.y4m")


def test_a_worker_that_cannot_find_its_gpu_fails_its_pair(cluster):
    flags = [*FLAGS, "--no_cuda", "--no_vulkan"]
    batch = score_manifest([("ref.y4m", "dis.y4m")], "out", workers=Workers(cluster.address, gpus=0.5), flags=flags)
    (message,) = batch.failures.values()
    assert "cannot use Ray's GPU 0: no allowed back end finds it" in message


def test_losing_a_worker_and_then_its_node_changes_no_score(cluster, videos, monkeypatch):
    (doomed,) = cluster.worker_nodes
    doomed_id, score_chunk = doomed.node_id, chunks.score_chunk

    # The head waits, so the other node is sure to get tasks. That one scores a chunk, and hangs in each later one.
    def held(reference, distorted, first, end, **options):
        if ray.get_runtime_context().get_node_id() != doomed_id:
            while not (videos / "go").exists():
                time.sleep(0.05)
        elif (videos / "scored").exists():
            (videos / f"{os.getpid()}.hangs").touch()
            time.sleep(900)
        else:
            (videos / "scored").touch()
        return score_chunk(reference, distorted, first, end, **options)

    def hanging_workers(count):
        deadline = time.monotonic() + 600
        while len(found := list(videos.glob("*.hangs"))) < count:
            assert not batch.done(), batch.result()
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return [int(path.stem) for path in found]

    monkeypatch.setattr(chunks, "score_chunk", held)
    write_manifest("dis.y4m", "worse.y4m")
    with ThreadPoolExecutor(1) as threads, connected(cluster.address):
        batch = threads.submit(score_manifest, "pairs.csv", "out", chunk_frames=1, flags=FLAGS)
        try:
            os.kill(hanging_workers(1)[0], signal.SIGKILL)
            hanging_workers(2)
            cluster.remove_node(doomed, allow_graceful=False)
        finally:
            Path("go").touch()
        assert batch.result(timeout=600).failures == {}
    for name in ["dis.y4m", "worse.y4m"]:
        assert_equals_single_run(name)
