"""What the tests of batches share. They start Ray only through lockstep_vmaf.cluster, which keeps it on loopback."""

import json
import secrets
import tempfile
from contextlib import contextmanager
from pathlib import Path

import lockstep_vmaf
import pyarrow.parquet as pq
import pytest
from clips import command_log, logged_scores

FLAGS = ["-m", "version=vmaf_estimate", "--feature", "psnr:enable_apsnr=true", "--feature", "motion:motion_five_frame_window=true"]
_TOKEN = secrets.token_hex()  # A process keeps the token of its first Ray, so each later one needs the same.


@contextmanager
def private_ray():
    """Keeps Ray's files, its token among them, apart from those of a Ray that the developer runs."""
    with (
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder,  # a socket's path must be short
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("HOME", folder)
        Path(folder, ".ray").mkdir()
        Path(folder, ".ray/auth_token").write_text(_TOKEN)
        patch.setenv("VMAF_MODELS", folder)  # Workers keep the environment that they start with.
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("PYTHONPATH", str(Path(lockstep_vmaf.__file__).absolute().parents[1]))
        patch.setenv("RAY_worker_niceness", "0")  # These three settings help on a busy machine.
        patch.setenv("RAY_worker_register_timeout_seconds", "600")
        patch.setenv("RAY_raylet_start_wait_time_s", "600")
        patch.delenv("RAY_ADDRESS", raising=False)
        yield


def write_manifest(*distorted):
    Path("pairs.csv").write_text("reference,distorted\n" + "".join(f"ref.y4m,{name}\n" for name in distorted))


def write_linear_model(path, weight, **members):
    text = f"svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n{weight} 1:1\n"
    model = {"model_type": "LIBSVMNUSVR", "norm_type": "none", "feature_names": ["psnr_y"], "model": text}
    Path(path).write_text(json.dumps({"model_dict": model | members}))


def pooled_rows():
    return {Path(row["distorted"]).name: row for row in pq.read_table("out/pooled.parquet").to_pylist()}


def assert_equals_single_run(distorted, flags=FLAGS):
    row = pooled_rows()[distorted]
    assert row["error"] is None
    log = command_log("-r", row["reference"], "-d", row["distorted"], "--backend", "cpu", *flags)
    frames = pq.read_table(Path("out", row["frames_file"])).to_pydict()
    assert set(frames.pop("reference")) == {row["reference"]}
    assert set(frames.pop("distorted")) == {row["distorted"]}
    assert frames.pop("frame") == [frame["frameNum"] for frame in log["frames"]]
    assert len(frames.pop("time")) == row["frames"] == len(log["frames"])
    assert frames == logged_scores(log)
    pooled = {f"{name}_{which}": value for name, values in log["pooled_metrics"].items() for which, value in values.items()}
    expected = pooled | log["aggregate_metrics"]
    assert {name: row[name] for name in expected} == expected
