"""score() on files gives what the command gives."""

import errno
import logging
import os
import pickle
import warnings
from pathlib import Path

import pytest
from clips import MODEL, command_log, logged_scores, make_pair, scores, vmaf, y4m
from lockstep_vmaf import Error, Options, UsageError, VmafWarning, check_options, score

pytestmark = pytest.mark.usefixtures("videos")
PAIR = ["-r", "ref.y4m", "-d", "dis.y4m"]
ESTIMATE = ["-m", f"version={MODEL}"]
MODEL_FILE = Path(__file__).parents[2] / "models" / f"{MODEL}.json"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"model": MODEL}, ESTIMATE),
        ({"model": MODEL_FILE, "threads": 0, "backend": "cpu"}, ESTIMATE),
        ({"model": str(MODEL_FILE), "device": None, "strict": True}, ESTIMATE),
        ({"model": [MODEL, f"vif.egl=1:version={MODEL}:name=b"]}, [*ESTIMATE, "-m", f"version={MODEL}:name=b:vif.egl=1"]),
        ({"model": None, "features": "psnr:enable_apsnr=true"}, ["-n", "--feature", "psnr:enable_apsnr=true"]),
        ({"model": MODEL, "features": ["psnr", "float_ssim"], "subsample": 3}, [*ESTIMATE, "--feature=psnr", "--feature=float_ssim", "--subsample=3"]),
        ({"flags": [*ESTIMATE, "--frame_cnt", "4"], "frame_cnt": 2}, [*ESTIMATE, "--frame_cnt=4"]),
    ],
)
def test_scores_are_the_commands(options, flags):
    result, log = score("ref.y4m", Path("dis.y4m"), **options), command_log(*PAIR, *flags)
    assert scores(result) == logged_scores(log)
    assert list(result.frame_numbers) == [frame["frameNum"] for frame in log["frames"]]
    assert result.pooled == log["pooled_metrics"]
    assert result.aggregates == log["aggregate_metrics"]


def test_the_default_model_is_the_commands():
    if vmaf(*PAIR).returncode != 0:
        pytest.skip("this build lacks Netflix's models")
    result = score("ref.y4m", "dis.y4m")
    assert result.models == {"vmaf": "vmaf_v0.6.1"}
    assert scores(result) == logged_scores(command_log(*PAIR))


def test_a_list_is_a_ladder():
    ladder = score("ref.y4m", ["dis.y4m", "worse.y4m"], model=MODEL)
    assert [result.name for result in ladder] == ["dis", "worse"]
    for result in ladder:
        assert scores(result) == scores(score("ref.y4m", result.path, model=MODEL))
    assert len(score("ref.y4m", ["dis.y4m"], model=MODEL)) == 1


def test_compressed_files_are_decoded_and_scaled(ffmpeg, caplog):
    ffmpeg("-i dis.y4m -s 48x32 small.mp4")
    with caplog.at_level(logging.INFO, "lockstep_vmaf"):
        result = score("ref.y4m", "small.mp4", model=MODEL, scaler="lanczos", display=(192, 128))
    flags = ["-r", "ref.y4m", "-d", "small.mp4", *ESTIMATE, "--scaler=lanczos", "--display=192x128"]
    assert scores(result) == logged_scores(command_log(*flags))
    assert '"small.mp4" is scaled from 48x32 to 192x128 with lanczos' in result.notes
    assert caplog.messages == result.notes
    assert list(result.times) == pytest.approx([frame / 25 for frame in range(7)])


def test_raw_files():
    for name, planes in zip(["ref.yuv", "dis.yuv"], make_pair()):
        Path(name).write_bytes(b"".join(plane.tobytes() for frame in zip(*planes) for plane in frame))
    raw = score("ref.yuv", "dis.yuv", model=MODEL, width=96, height=64, pixel_format="420", bitdepth=8)
    assert scores(raw) == scores(score("ref.y4m", "dis.y4m", model=MODEL))


@pytest.mark.parametrize("name", ["--strict.y4m", "a b:c=d é.y4m", os.fsdecode(b"\xff.y4m")])
def test_any_file_name(name):
    with pytest.raises(Error) as caught:
        score("ref.y4m", name, model=MODEL)
    assert name in str(caught.value)
    Path("dis.y4m").rename(name)
    Path(f"{name}.json").write_bytes(MODEL_FILE.read_bytes())
    assert score("ref.y4m", name, model=Path(f"{name}.json")).path == name


def test_an_error_has_the_commands_message_and_survives_pickling():
    with pytest.raises(Error) as caught:
        score("ref.y4m", "absent.y4m", model=MODEL)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.errno, copy.code, copy.fields["path"]) == (Error, errno.ENOENT, "system_error", "absent.y4m")
    assert vmaf("-r", "ref.y4m", "-d", "absent.y4m", *ESTIMATE).stderr == f"vmaf: error: {copy} [{copy.code}]\n"


def test_a_damaged_file_gives_no_score():
    Path("dis.y4m").write_bytes(Path("dis.y4m").read_bytes()[:-100])
    with pytest.raises(Error, match="frame 6: cut short"):
        score("ref.y4m", "dis.y4m", model=MODEL)


def test_warnings_blame_the_callers_line_and_can_be_errors():
    Path("short.y4m").write_bytes(y4m([plane[:5] for plane in make_pair()[1]]))
    with pytest.warns(VmafWarning) as caught:
        result = score("ref.y4m", "short.y4m", model=MODEL)
    assert [str(warning.message) for warning in caught] == result.warnings
    assert [warning.filename for warning in caught] == [__file__]
    assert [(each.severity, each.code, each.fields["shorter"]) for each in result.diagnostics] == [("warning", "ended_early", "short.y4m")]
    with warnings.catch_warnings(), pytest.raises(VmafWarning):
        warnings.simplefilter("error")
        score("ref.y4m", "short.y4m", model=MODEL)
    with pytest.raises(Error, match="ended before.*strict"):
        score("ref.y4m", "short.y4m", model=MODEL, strict=True)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"feature": "psnr"}, TypeError, "the nearest is features"),
        ({"html": "report.html"}, TypeError, "call write_report"),
        ({"fail_below": 90}, TypeError, "the options are align, "),
        ({"frame_rate": 25}, TypeError, "only for arrays"),
        ({"features": {"psnr": {"enable_apsnr": True}}}, TypeError, "as text"),
        ({"shortest": "no"}, TypeError, "True or False"),
        ({"flags": "--shortest"}, TypeError, "list of words"),
        ({"subsample": -1}, UsageError, "from 0 to"),
        ({"subsample": 1.5}, UsageError, "whole number"),
        ({"backend": "opencl"}, UsageError, "must be one of auto, cpu"),
        ({"width": 96}, UsageError, "raw video needs all"),
        ({"model": "vmaf_v9"}, Error, "vmaf_v9"),
        ({"features": "pnsr"}, Error, "psnr"),
        ({"flags": ["--subsampel=2"]}, UsageError, "the nearest is --subsample"),
        ({"features": "psnr:enable_mes=true"}, Error, "the nearest is enable_mse"),
        ({"flags": ["--shortest", "stray"]}, UsageError, "belongs to no flag"),
        ({"flags": ["--", "--shortest"]}, UsageError, "belongs to no flag"),
        ({"flags": ["-o", "log.xml"]}, UsageError, "only the vmaf command"),
        ({"flags": ["-d", "worse.y4m"]}, UsageError, "only the vmaf command"),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        check_options(**{"model": MODEL, **options})
    with pytest.raises(error, match=message):
        score("ref.y4m", "dis.y4m", **{"model": MODEL, **options})


def test_checking_options_names_the_model_files():
    assert check_options(model=[MODEL, f"path={MODEL_FILE}:name=mine"]) == [str(MODEL_FILE)]


def test_each_option_is_a_flag():
    flags = vmaf("help", "all").stdout.split()
    assert {name for name in Options.__annotations__ if f"--{name}" not in flags} == {"features", "flags"}


def test_a_missing_device_is_an_error():
    with pytest.raises(Error, match="cuda"):
        score("ref.y4m", "dis.y4m", model=MODEL, backend="cuda", device=99)


def test_bad_videos_are_refused():
    with pytest.raises(Error, match="no distorted video"):
        score("ref.y4m", [], model=MODEL)
    with pytest.raises(ValueError, match="null"):
        score("ref.y4m\0.mp4", "dis.y4m", model=MODEL)
