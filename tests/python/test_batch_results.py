"""What a batch's folder says: the manifest's own columns, each row's model, frames/ as one table, and format 1."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import lockstep_vmaf
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from batches import FLAGS, private_ray, write_linear_model, write_manifest
from clips import MODEL, make_pair, vmaf, y4m
from lockstep_vmaf import Error, VmafWarning, __version__
from lockstep_vmaf.batch import main
from lockstep_vmaf.cluster import connected
from lockstep_vmaf.ray import score_manifest
from lockstep_vmaf.store import Store

pytestmark = pytest.mark.usefixtures("videos")


@pytest.fixture(scope="module", autouse=True)
def local_ray():
    with private_ray(), connected(None, cpus=2):
        yield


@pytest.fixture
def models(videos):
    """Each gives a score named vmaf."""
    for weight, name in enumerate("abc", 1):
        write_linear_model(f"{name}.json", weight)


def run(manifest=None, path="pairs.csv", **options):
    if manifest:
        Path(path).write_text(manifest)
    return score_manifest(path, "out", **{"model": MODEL} | options)


def single(distorted, model, **options):
    result = lockstep_vmaf.score("ref.y4m", distorted, model=model, **options)
    return list(result.frames[result.main_score])


def model_columns():
    """The values in each column of a model, by video, as a reader of the whole folder finds them."""
    assert len({frozenset(pq.read_schema(file).names) for file in Path("out/frames").iterdir()}) == 1
    frames = pd.read_parquet("out/frames")
    return {
        column.partition("#")[0]: {Path(video).stem: list(rows[column]) for video, rows in frames.dropna(subset=column).groupby("distorted")}
        for column in frames.columns
        if column.startswith("vmaf")
    }


def stop_at(monkeypatch, distorted):
    save = Store.save

    def save_or_stop(store, pair, *rest):
        if pair.distorted.name == distorted:
            raise KeyboardInterrupt
        save(store, pair, *rest)

    monkeypatch.setattr(Store, "save", save_or_stop)


def test_own_columns_pass_through_and_decide_nothing(ffmpeg, caplog):
    for name in ["dis", "worse"]:
        ffmpeg(f"-i {name}.y4m -hls_list_size 0 {name}.m3u8")
    Path("all.m3u8").write_text("#EXTM3U\n" + "".join(f"#EXT-X-STREAM-INF:BANDWIDTH=1\n{name}.m3u8\n" for name in ["dis", "worse"]))
    manifest = """Asset ID,reference,distorted,Width,note,note,vmaf_estimate_mean,manifest_width
        007,ref.y4m,dis.y4m,wide,a,b,1.50,m
        008,ref.y4m,dis.y4m,,,,,
        008,ref.y4m,dis.y4m,,,,,
        009,ref.y4m,all.m3u8,,,,,
        010,ref.y4m,absent.y4m,,"é, ""x"" y",,,
    """
    batch = run(manifest)
    assert (batch.scored, len(batch.failures)) == (3, 1)
    own = batch.pooled.select(range(2, 8)).to_pydict()
    assert own == {
        "Asset ID": ["007", "008", "009", "009", "010"],
        "manifest_Width_2": ["wide", "", "", "", ""],
        "note": ["a", "", "", "", 'é, "x" y'],
        "note_2": ["b", "", "", "", ""],
        "manifest_vmaf_estimate_mean": ["1.50", "", "", "", ""],
        "manifest_width": ["m", "", "", "", ""],
    }
    assert '"Width" is "manifest_Width_2"' in caplog.text
    assert batch.pooled["width"].to_pylist() == [96, 96, 96, 96, None]
    assert pq.read_table("out/frames").num_rows == 3 * 7

    stamps = {file: file.stat().st_mtime_ns for file in Path("out/frames").iterdir()}
    batch = run(manifest.replace("007", "7"))
    assert (batch.scored, batch.pooled["Asset ID"][0].as_py()) == (0, "7")
    assert {file: file.stat().st_mtime_ns for file in Path("out/frames").iterdir()} == stamps


def test_each_row_has_its_own_model_and_flags(videos):
    Path("lists").mkdir()
    write_linear_model("a.json", 1)
    write_linear_model("lists/a.json", 2)
    lines = [",", "a.json,", "../a.json,", ",--subsample 2 --feature ssim", f",-m 'path=a.json:name=my score' --model {MODEL}:disable_clip", ",-n"]
    manifest = "reference,distorted,model,flags\n" + "".join(f"../ref.y4m,../dis.y4m,{line}\n" for line in lines)
    batch = run(manifest, "lists/pairs.csv", model=None, features="psnr")
    assert batch.pooled["model"].to_pylist() == [None, str(videos / "lists/a.json"), str(videos / "a.json"), None, str(videos / "lists/a.json"), None]

    batch = run(manifest, "lists/pairs.csv", model="a.json", features="psnr")
    assert (batch.scored, batch.skipped) == (1, 4)  # Only --subsample is new: the first row now repeats the third.
    rows = batch.pooled.to_pylist()
    assert rows[3]["flags"] == "--subsample 2 --feature ssim"
    assert (rows[4]["vmaf_estimate_model"], rows[5]["model"], rows[5]["vmaf_mean"]) == (f"{MODEL}:disable_clip", None, None)
    frames = pd.read_parquet("out/frames")
    assert set(frames["frames_file"]) == {row["frames_file"] for row in rows}
    assert "vmaf" not in frames and frames["ssim"].count() == 4
    ours, theirs = single("dis.y4m", "a.json"), single("dis.y4m", "lists/a.json")
    for row, expected in zip(rows, [ours, theirs, ours, ours[::2], theirs], strict=False):
        assert list(frames[frames["frames_file"] == row["frames_file"]][row["frames_column"]]) == expected
    assert rows[0]["frames_column"] == rows[3]["frames_column"] != rows[1]["frames_column"]

    assert run("reference,distorted\nref.y4m,dis.y4m\n", model="a.json", features="psnr").scored == 0
    assert model_columns() == {"vmaf": {"dis": ours}}


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("Model", "Alexa 35", 'another name, such as "my_model"'),
        ("model", "absent.json", "absent.json"),
        ("model", "heat.json", "may not write files"),
        ("flags", "hdr", 'another name, such as "my_flags"'),
        ("flags", "--feature psnrr", "psnrr"),
        ("flags", "--feature 'psnr", "No closing quotation"),
        ("flags", "--shortest=false", "both true and false"),
        ("flags", "-o log.json", "only the vmaf command"),
        ("flags", "--summ log.json", "only the vmaf command"),
        ("flags", "-d worse.y4m", "only the vmaf command"),
        ("flags", "--feature cambi:heatmaps_path=maps", "may not write files"),
        ("flags", "--playlist-root /", "not for a single row"),
        ("flags", "--match_from 0.chunk", "not for a single row"),
        ("flags", "--threads 64", "not for a single row"),
    ],
)
def test_a_bad_model_or_flag_is_refused_with_its_line_before_any_work(capsys, column, cell, cause):
    write_linear_model("heat.json", 1, feature_names=["Cambi_feature_cambi_score"], feature_opts_dicts=[{"heatmaps_path": "maps"}])
    Path("pairs.csv").write_text(f"reference,distorted,{column}\nref.y4m,dis.y4m,\nref.y4m,worse.y4m,{cell}\n")
    before = set(Path().iterdir())
    assert main(["pairs.csv", "-o", "out", "--", *FLAGS, "--shortest"]) == 255
    said = capsys.readouterr().err
    assert f'line 3 has "{cell}" in the column "{column.lower()}"' in said and cause in said
    assert set(Path().iterdir()) == before


def test_a_row_says_what_was_scored_and_by_what(ffmpeg):
    ffmpeg("-i dis.y4m -s 48x32 small.mp4")
    rows = run("reference,distorted\nref.y4m,small.mp4\nref.y4m,dis.y4m\n").pooled
    names = ["model", "vmaf_estimate_model", "version", "codec", "width", "height", "scored_width", "scored_height", "bitrate", "findings"]
    bitrate = lockstep_vmaf.score("ref.y4m", "small.mp4", model=MODEL).bitrate
    assert [list(row.values()) for row in rows.select(names).to_pylist()] == [
        [MODEL, MODEL, __version__, "h264", 48, 32, 96, 64, bitrate, []],
        [MODEL, MODEL, __version__, "uncompressed", 96, 64, 96, 64, None, []],
    ]


def test_the_models_that_auto_chooses_have_a_column_each(ffmpeg):
    versions = {25: "hdr_vmaf_v1.1.8_3d0h", 60: "hdr_vmaf_v1.1.8_hfr_3d0h"}
    write_linear_model(Path(os.environ["VMAF_MODELS"], "vmaf_v1.0.16_3d0h.json"), 1)  # for a build without Netflix's models
    target = {"colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"}}
    for rate, version in versions.items():
        write_linear_model(Path(os.environ["VMAF_MODELS"], f"{version}.json"), rate, conversion_target=target)
        for name in ["ref", "dis"]:
            ffmpeg(f"-r {rate} -i {name}.y4m -color_range tv -color_primaries bt2020 -color_trc smpte2084 -colorspace ictcp -c:v ffv1 {name}{rate}.mkv")
    batch = run("reference,distorted\nref25.mkv,dis25.mkv\nref60.mkv,dis60.mkv\n", model="auto")
    assert batch.pooled["model"].to_pylist() == list(versions.values())
    assert model_columns() == {
        f"vmaf@{version}": {f"dis{rate}": list(lockstep_vmaf.score(f"ref{rate}.mkv", f"dis{rate}.mkv", model="auto").frames["vmaf"])}
        for rate, version in versions.items()
    }


@pytest.mark.usefixtures("models")
def test_reruns_with_other_models_mix_none(monkeypatch):
    write_manifest("dis.y4m", "worse.y4m")
    run(model="a.json")
    worse_by_a = {"worse": single("worse.y4m", "a.json")}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_at(patch, "worse.y4m")
        run(model="b.json", features="ssim")
    assert model_columns() == {"vmaf": {"dis": single("dis.y4m", "b.json")}, "vmaf@a": worse_by_a}

    write_manifest("dis.y4m")
    run(model="c.json")
    assert model_columns() == {"vmaf": {"dis": single("dis.y4m", "c.json")}, "vmaf@a": worse_by_a}

    write_manifest("dis.y4m", "worse.y4m")
    assert run(model="a.json").skipped == 1
    assert model_columns() == {"vmaf": {"dis": single("dis.y4m", "a.json")} | worse_by_a}

    write_linear_model("a.json", 4)
    write_manifest("dis.y4m")
    run(model="a.json")
    assert model_columns() == {"vmaf": {"dis": single("dis.y4m", "a.json")}, "vmaf@a": worse_by_a}


@pytest.mark.usefixtures("models")
def test_no_column_mixes_two_models_after_any_single_write(monkeypatch):
    shutil.copy("dis.y4m", "copy.y4m")
    videos = ["dis.y4m", "worse.y4m", "copy.y4m"]
    model_of = {score: model for model in ["a.json", "b.json"] for video in videos for score in single(video, model)}
    put, seen = Store.put, []

    def put_and_look(*arguments):
        put(*arguments)
        frames = pd.concat(map(pd.read_parquet, Path("out/frames").iterdir())).filter(regex="^vmaf")
        seen.extend(len({model_of[score] for score in frames[column].dropna()}) for column in frames)

    monkeypatch.setattr(Store, "put", put_and_look)
    for model, listed in [("a.json", videos), ("b.json", videos[:1]), ("a.json", videos[1:]), ("b.json", videos[:1]), ("b.json", videos)]:
        write_manifest(*listed)
        run(model=model)
    assert max(seen) == 1


def test_compare_gives_the_rates_of_the_pairs_summaries(ffmpeg):
    ffmpeg("-f lavfi -i testsrc2=160x128:r=25:d=1 source.y4m")
    encodes = {f"{preset}/{crf}.mp4": preset for preset in ["ultrafast", "slow"] for crf in [24, 30, 36, 42]}
    for path, preset in encodes.items():
        Path(preset).mkdir(exist_ok=True)
        ffmpeg(f"-i source.y4m -preset {preset} -g 10 -crf {Path(path).stem} {path}")
    assert vmaf("-r", "source.y4m", "-d", *encodes, "-m", MODEL, "--feature", "psnr", "--summary", "whole.json").returncode == 0
    expected = lockstep_vmaf.compare("whole.json", "ultrafast", group="folder").bd_rate["slow"]
    manifest = "reference,distorted,Preset (x264\n" + "".join(f"source.y4m,{path},{preset}\n" for path, preset in encodes.items())
    for chunk_frames in [10, None]:
        shutil.rmtree("out", ignore_errors=True)
        run(manifest, features="psnr", chunk_frames=chunk_frames)
        found = lockstep_vmaf.compare("out", "ultrafast", group="Preset (x264")
        assert found.bd_rate == {"slow": pytest.approx(expected, rel=1e-12)}
    with pytest.raises(Error, match="would overwrite"):
        found.write_summary("out/summaries.json")
    with pytest.raises(Error, match=r"the columns are Preset \(x264"):
        lockstep_vmaf.compare("out", "ultrafast", group="preset")

    run(manifest + "source.y4m,absent.mp4,slow\n", features="psnr")
    with pytest.warns(VmafWarning, match="1 of 9 pairs .*absent.mp4.*No such file"):
        assert lockstep_vmaf.compare("out/pooled.parquet", "ultrafast", group="folder").bd_rate == found.bd_rate
    assert "[pairs_left_out]" in (strict := vmaf("compare", "out", "--anchor", "slow", "--group", "folder", "--strict")).stderr
    assert strict.returncode != 0

    run(manifest.replace("(x264", "(x264,model").replace("24.mp4,slow", f"24.mp4,slow,{MODEL}:disable_clip"), features="psnr")
    assert "[not_comparable]" in vmaf("compare", "out", "--anchor", "slow", "--group", "folder").stderr


def write_format_1(version, model, words, *videos):
    """Adds to a folder as those versions did. `words` are the flags that the options came to."""

    def digest(value):
        return hashlib.sha256(json.dumps(value).encode()).hexdigest()

    Path("out/frames").mkdir(parents=True, exist_ok=True)
    files = [hashlib.sha256(Path(model).read_bytes()).hexdigest()] if model.endswith(".json") else []
    rows = []
    for video in videos:
        pair = {"reference": os.path.abspath("ref.y4m"), "distorted": os.path.abspath(video)}
        result = lockstep_vmaf.score(*pair.values(), model=model)
        stamps = [(os.stat(path).st_size, os.stat(path).st_mtime_ns) for path in pair.values()]
        fingerprint = digest([digest([version, words, files]), *(stamps if version == "0.1.0" else reversed(stamps))])
        scores = {f"{name}_{which}": result.statistic(name, which) for name in result.frames for which in ["mean", "p5"]}
        outcome = {"error": None, "fingerprint": fingerprint, "frames": 7, "scores": scores, "notes": result.notes, "warnings": []}
        paths = {column: pa.repeat(path, 7).dictionary_encode() for column, path in pair.items()}
        table = pa.table(paths | {"frame": result.frame_numbers, "time": result.times} | result.frames)
        name = f"frames/{digest(list(pair.values()))[:32]}.parquet"
        pq.write_table(table.replace_schema_metadata({"lockstep.format": "1", "lockstep.outcome": json.dumps(outcome)}), f"out/{name}")
        rows.append(pair | {"frames_file": name} | scores)
    pq.write_table(pa.Table.from_pylist(rows, metadata={"lockstep.format": "1"}), "out/pooled.parquet")


@pytest.mark.parametrize(("version", "word"), [("0.1.0", f"--model=version={MODEL}"), ("0.2.0", f"--model={MODEL}")])
def test_format_1_resumes_and_gains_the_new_columns(ffmpeg, version, word):
    ffmpeg("-i dis.y4m -s 48x32 small.mp4")
    write_format_1(version, MODEL, [word], "worse.y4m")
    write_format_1(version, MODEL, [word], "small.mp4", "dis.y4m")
    earlier = pq.read_table("out/frames")
    write_manifest("small.mp4", "dis.y4m")
    for _ in range(2):
        batch = run(threads=1, keep_old=True)
        assert (batch.scored, batch.skipped) == (0, 2)
        assert pq.read_table("out/frames").equals(earlier)
    fresh = score_manifest("pairs.csv", "fresh", model=MODEL).pooled
    for found, expected in zip(batch.pooled.to_pylist(), fresh.to_pylist(), strict=True):
        assert found == expected | {"version": version, "findings": None}


def test_scores_of_another_version_stay_only_if_they_are_wanted(caplog):
    write_format_1("0.1.0", MODEL, FLAGS[:2], "dis.y4m")
    write_manifest("dis.y4m", "worse.y4m")
    for words, versions in [(["--keep_old"], ["0.1.0", __version__]), ([], [__version__, __version__])]:
        caplog.clear()
        assert main(["pairs.csv", "-o", "out", *words, "--", *FLAGS[:2]]) == 0
        assert pq.read_table("out/pooled.parquet")["version"].to_pylist() == versions
        assert ("--keep_old would keep" in caplog.text) == (not words)


@pytest.mark.usefixtures("models")
def test_format_1_with_several_models_is_sorted_out(caplog):
    Path("new.y4m").write_bytes(y4m(make_pair(noise=5)[1]))
    write_format_1("0.1.0", "a.json", ['--model=path="a.json"'], "dis.y4m")
    write_format_1("0.1.0", "b.json", ['--model=path="b.json"'], "worse.y4m")
    scores = {name: {name: single(f"{name}.y4m", model)} for name, model in [("dis", "a.json"), ("worse", "b.json"), ("new", "c.json")]}
    write_manifest("new.y4m")
    run(model="c.json")
    assert model_columns() == {"vmaf": scores["new"], "vmaf@unknown": scores["worse"]}
    assert "out/unidentified" in caplog.text and pq.read_table("out/unidentified")["vmaf"].to_pylist() == scores["dis"]["dis"]

    for name, model in [("dis", "a.json"), ("worse", "b.json")]:
        write_manifest(f"{name}.y4m")
        assert run(model=model, keep_old=True).scored == 0
    assert model_columns() == {"vmaf@c": scores["new"], "vmaf@a": scores["dis"], "vmaf": scores["worse"]}
    assert not list(Path("out/unidentified").iterdir())


def test_a_released_folder_whose_videos_are_gone_opens_whole_and_takes_more_pairs():
    shutil.copytree(Path(__file__).parents[1] / "stored/batch_format_1", "out")
    earlier = pd.read_parquet("out/frames").rename(columns={MODEL: f"{MODEL}@unknown"})
    assert "run vmaf-batch" in vmaf("compare", "out", "--anchor", "h264").stderr
    write_manifest("dis.y4m")
    assert run().scored == 1
    frames = pd.read_parquet("out/frames")
    assert frames[frames["distorted"] == earlier["distorted"][0]][earlier.columns].to_dict("list") == earlier.to_dict("list")
    assert list(frames[MODEL].dropna()) == single("dis.y4m", MODEL)
