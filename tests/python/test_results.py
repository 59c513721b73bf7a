"""Statistics, tables and the files that a Result writes."""

import json
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from clips import MODEL, frames_of, make_pair, scores, vmaf, y4m
from lockstep_vmaf import Error, Ladder, UsageError, VmafWarning, score

RUN = ["-r", "ref.y4m", "-d", "dis.y4m", "-m", f"version={MODEL}", "--subsample=2"]


@pytest.fixture
def ladder(videos):
    return score("ref.y4m", ["dis.y4m", "worse.y4m"], model=MODEL, subsample=2)


def timeless(text):
    return re.sub(r'(fps="|"fps": |"seconds": ?)[^",]+', "", text)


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


def test_a_pickled_result_keeps_its_scores_and_writers(videos, monkeypatch):
    Path("short.y4m").write_bytes(y4m(frames_of(make_pair()[1], range(5))))
    with pytest.warns(VmafWarning):
        ladder = score("ref.y4m", ["dis.y4m", "short.y4m"], model=MODEL, features=["psnr:enable_apsnr=true", "butteraugli"], subsample=1)
    copy = pickle.loads(pickle.dumps(ladder))
    assert copy.to_dict() == ladder.to_dict()
    monkeypatch.chdir("/")
    for write in Ladder.write_summary, Ladder.write_report, lambda each, path: each[1].write_log(path, "xml", "max"):
        write(ladder, videos / "original")
        write(copy, videos / "copy")
        assert (videos / "copy").read_text() == (videos / "original").read_text()
    with pytest.raises(Error, match="would overwrite the input"):
        copy[0].write_log(videos / "ref.y4m", "json")


def test_stored_pickles_open(tmp_path):
    old, new = (pickle.loads((Path(__file__).parent / "stored" / f"{version}.pickle").read_bytes()) for version in ("0.1.0", "0.2.0"))
    assert scores(old) == scores(new) == scores(score(*make_pair(), model=None, features="psnr"))
    assert old.to_dict()["mean"] == new.summary()["renditions"][0]["scores"]["psnr_y"]["mean"]
    new.write_report(tmp_path / "report")
    with pytest.raises(UsageError, match="score it again"):
        old.write_report(tmp_path / "report")


def test_a_stored_pickle_has_what_explains_its_frames(tmp_path):
    stored = pickle.loads((Path(__file__).parent / "stored/snapshot_2.pickle").read_bytes())
    assert scores(stored) == scores(score(*make_pair(), model="vmaf_estimate", features="psnr"))
    assert len(stored.summary()["renditions"][0]["scenes"]) == 1
    stored.write_report(tmp_path / "report")
    assert '"label":"Lost detail (ADM)"' in (tmp_path / "report").read_text()


def test_plain_values(ladder):
    plain = json.loads(json.dumps(ladder.to_dict()))["worse"]
    assert plain["frames"] == scores(ladder[1])
    assert (plain["mean"], plain["std"]) == pytest.approx((np.mean(plain["frames"][MODEL]), np.std(plain["frames"][MODEL])))
    assert (plain["frame_numbers"], plain["models"]) == ([0, 2, 4, 6], {MODEL: MODEL})


def test_a_notebook_gets_a_table_and_a_plot(videos):
    name = "<b>&.y4m"
    Path("dis.y4m").rename(name)
    ladder = score("ref.y4m", [name, "worse.y4m"], model=MODEL, features="psnr")
    for shown, lines in (ladder[0], 1), (ladder, 2):
        page = ElementTree.fromstring(shown._repr_html_())
        assert "<b>&" in "".join(page.itertext())
        assert page.find("table/tbody/tr/td").text == f"{ladder[0].mean:.3f}"
        assert len(page.findall("svg/polyline")) == lines
    heights = [float(point.split(",")[1]) for point in page.find("svg/polyline").get("points").split()[::2]]
    assert list(np.argsort(heights)) == list(np.argsort(-ladder[0].frames[MODEL]))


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
