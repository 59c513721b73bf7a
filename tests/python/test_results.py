"""Statistics, tables and the files that a Result writes."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from clips import MODEL, make_pair, scores, vmaf, y4m
from lockstep_vmaf import Error, Ladder, UsageError, score

RUN = ["-r", "ref.y4m", "-d", "dis.y4m", "-m", f"version={MODEL}", "--subsample=2"]


@pytest.fixture
def ladder(videos):
    return score("ref.y4m", ["dis.y4m", "worse.y4m"], model=MODEL, subsample=2)


def timeless(text):
    return re.sub(r'(fps="|"fps": |"seconds": )[^",]+', "", text)


def test_statistics(ladder):
    result = ladder[0]
    values = result.frames[MODEL]
    assert result.mean == result.pooled[MODEL]["mean"] == pytest.approx(values.mean())
    assert result.percentile(12.5) == pytest.approx(np.percentile(values, 12.5))
    assert result.percentile(100, "integer_adm2") == result.frames["integer_adm2"].max()
    assert result.statistic(MODEL, "harmonic_mean") == result.pooled[MODEL]["harmonic_mean"]
    with pytest.raises(Error, match="p0 to p100"):
        result.percentile(101)
    with pytest.raises(UsageError, match=f"there are .*{MODEL}"):
        result.percentile(5, "psnr_y")


def test_pandas(ladder):
    table = ladder[0].to_pandas()
    assert list(table.index) == [0, 2, 4, 6]
    assert table.to_dict("list") == scores(ladder[0])
    assert ladder.to_pandas().loc[("worse", 4), MODEL] == ladder[1].frames[MODEL][2]


@pytest.mark.parametrize("kind", ["xml", "json", "csv", "sub"])
def test_logs_are_the_commands(ladder, kind):
    ladder[0].write_log(f"log.{kind.upper()}")
    ladder[0].write_log(Path("digits"), kind, precision=3)
    for path, flags in {f"log.{kind.upper()}": [], "digits": ["--precision=3"]}.items():
        assert timeless(Path(path).read_text()) == timeless(vmaf(*RUN, f"--{kind}", "-o", "-", *flags).stdout)


def test_summaries_and_reports_are_the_commands(ladder, videos, monkeypatch):
    for subject, more in (ladder[0], []), (ladder, ["-d", "worse.y4m"]):
        for write, flag in (subject.write_summary, "--summary"), (subject.write_report, "--html"):
            with monkeypatch.context() as elsewhere:
                elsewhere.chdir("/")
                write(videos / "out")
            assert timeless(Path("out").read_text()) == timeless(vmaf(*RUN, *more, flag, "-").stdout)


def test_a_report_shows_no_frames_of_a_changed_file(ladder):
    ladder[1].write_report("before")
    Path("worse.y4m").write_bytes(Path("ref.y4m").read_bytes() + b"FRAME\n")
    ladder[1].write_report("after")
    assert "data:image/jpeg" in Path("before").read_text()
    assert "data:image/jpeg" not in Path("after").read_text()


def test_arrays_have_summaries_and_reports(videos):
    result = score(*make_pair(), model=MODEL, frame_rate=50)
    result.write_summary("summary")
    result.write_report("report")
    worst = json.loads(Path("summary").read_text())["renditions"][0]["worst"][0]
    assert (worst["score"], worst["time"]) == (result.frames[MODEL].min(), result.frames[MODEL].argmin() / 50)
    assert repr(worst["score"]) in Path("report").read_text()


def test_bad_destinations_are_refused(ladder):
    with pytest.raises(Error, match="would overwrite the input"):
        ladder[0].write_log("ref.y4m", "json")
    with pytest.raises(Error, match="No such file"):
        ladder.write_report("absent/report.html")
    with pytest.raises(UsageError, match="needs a format"):
        ladder[0].write_log("log.txt")
    with pytest.raises(UsageError, match="a single run"):
        Ladder([ladder[0], score("ref.y4m", "dis.y4m", model=MODEL)]).write_summary("summary")


def test_a_pickled_result_keeps_its_scores(ladder):
    copy = pickle.loads(pickle.dumps(ladder))[1]
    assert (scores(copy), copy.percentile(5)) == (scores(ladder[1]), ladder[1].percentile(5))
    with pytest.raises(UsageError, match="only the original"):
        copy.write_log("log.json")


def test_the_perceptual_metrics_score_arrays_of_an_odd_size_as_files(tmp_path):
    reference, distorted = make_pair(frames=12, width=115, height=113)
    for name, planes in [("ref.y4m", reference), ("dis.y4m", distorted)]:
        (tmp_path / name).write_bytes(y4m(planes))
    options = {"model": None, "features": ["cvvdp", "butteraugli", "ssimulacra2"]}
    result = score(reference, distorted, frame_rate=25, **options)
    assert scores(result) == scores(score(tmp_path / "ref.y4m", tmp_path / "dis.y4m", **options))
    assert result.score() == result.aggregates["cvvdp_clip"] < result.mean
    assert result.score("ssimulacra2") == result.pooled["ssimulacra2"]["mean"]
    assert f"cvvdp {result.score():.6f} (standard_4k, 25 fps)" in repr(pickle.loads(pickle.dumps(result)))
