import json
import subprocess

import bjontegaard
import lockstep_vmaf
import numpy as np
import pytest
from lockstep_vmaf import Error, UsageError

X264 = {"encoder": "libx264", "encoder_args": ["-preset", "veryfast", "-metadata", "title=it's mine"], "cache": False}


@pytest.fixture
def source(videos, ffmpeg, monkeypatch):
    ffmpeg("-f lavfi -i testsrc2=160x128:r=25:d=0.6 source.y4m")
    (videos / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(videos / "tmp"))
    yield videos / "source.y4m"
    assert not list((videos / "tmp").iterdir())


@pytest.mark.parametrize("seed", range(20))
def test_bd_rates_are_those_of_the_bjontegaard_package(tmp_path, seed):
    random = np.random.default_rng(seed)
    curves = {}
    for codec in ["h264", "av1"]:
        count = random.integers(4, 9)
        rates = 1e5 * np.exp(np.cumsum(random.uniform(0.3, 1, count)))
        curves[codec] = rates, 40 + np.cumsum(random.uniform(0.1, 9, count)) + 9 * np.arange(count)
    renditions = [
        {"path": "encode", "codec": codec, "bitrate": rate, "scores": {"psnr_y": {"mean": score}}}
        for codec, curve in curves.items()
        for rate, score in zip(*curve, strict=True)
    ]
    (tmp_path / "s.json").write_text(json.dumps({"schema": 1, "reference": {"path": "clip"}, "models": [], "renditions": renditions}))
    found = lockstep_vmaf.compare(tmp_path / "s.json", anchor="h264")
    settings = {"method": "pchip", "require_matching_points": False, "min_overlap": 0}
    assert found.bd_rate["av1"]["psnr_y"] == pytest.approx(bjontegaard.bd_rate(*curves["h264"], *curves["av1"], **settings), abs=1e-6)
    assert found.bd_quality["av1"]["psnr_y"] == pytest.approx(bjontegaard.bd_psnr(*curves["h264"], *curves["av1"], **settings), abs=1e-6)


def test_search_gives_a_command_that_meets_the_target(source):
    stages = set()
    found = lockstep_vmaf.search(source, ["psnr_y:36", "psnr_cb:30"], progress=lambda stage, *_: stages.add(stage), **X264)
    subprocess.run(found.command, shell=True, check=True, capture_output=True)
    exact = lockstep_vmaf.score(source, "source_libx264.mkv", model=None, features="psnr")
    assert found.met and found.scores["psnr_y"] == exact.score("psnr_y") >= 36
    assert f"crf {found.value} reaches" in repr(found) and "encoding crf 26" in stages
    found.write_summary("summary.json")
    assert json.loads((source.parent / "summary.json").read_text()) == found.summary
    with pytest.raises(Error, match="would overwrite the input"):
        found.write_report(source)
    with pytest.raises(UsageError, match="no zones"):
        found.write_zones("zones.txt")


def test_a_target_out_of_reach_is_no_exception(source):
    found = lockstep_vmaf.search(source, 100, model="vmaf_estimate", quality_range=(30, 40), **X264)
    assert (found.met, found.value) == (False, 30)


def test_ladder_takes_bitrates_as_numbers_or_text(source):
    plan = lockstep_vmaf.ladder(source, target="psnr_y:40", sizes=[128, "80x64"], bitrates=[40_000, "0.2M"], **X264)
    assert [rung["bitrate"] for rung in plan.rungs] == pytest.approx([200e3, 40e3], rel=0.1)
    assert len(plan.hull) >= 4


def test_an_exception_in_the_progress_ends_the_search(source):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lockstep_vmaf.search(source, "psnr_y:36", progress=interrupt, **X264)


def test_errors_have_their_codes(source):
    with pytest.raises(Error) as raised:
        lockstep_vmaf.search(source, "psnr_y:36", "libx264", ffmpeg="no-such-ffmpeg")
    assert raised.value.code == "ffmpeg_missing"
    with pytest.raises(TypeError, match="no option 'preset'"):
        lockstep_vmaf.search(source, 93, "libx264", preset="slow")
