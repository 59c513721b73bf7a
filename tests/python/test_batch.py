"""vmaf-batch and score_manifest, on one local Ray."""

import errno
import os
import shutil
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import ray
from batches import (
    FLAGS,
    assert_equals_single_run,
    pooled_rows,
    private_ray,
    write_linear_model,
    write_manifest,
)
from clips import MODEL, frames_of, make_film, make_pair, y4m
from lockstep_vmaf import chunks, cuts
from lockstep_vmaf.batch import main
from lockstep_vmaf.cluster import connected
from lockstep_vmaf.ray import Workers, score_manifest
from lockstep_vmaf.store import Store

pytestmark = pytest.mark.usefixtures("videos")


@pytest.fixture(scope="module", autouse=True)
def local_ray():
    with private_ray(), connected(None, cpus=2):
        yield


@pytest.fixture
def batch(capsys):
    """Runs the command, and gives its last line."""

    def run(*words, flags=FLAGS, status=0):
        assert main(["pairs.csv", "-o", "out", "--chunk_frames", "2", *words, "--", *flags]) == status
        return capsys.readouterr().err.splitlines()[-1]

    return run


def test_a_local_ray_keeps_to_loopback():
    import psutil  # Ray bundles this module.

    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    addresses, programs = set(), set()
    for process in processes:
        try:
            addresses |= {end.ip for link in process.net_connections() for end in (link.laddr, link.raddr) if end}
            programs |= {Path(word).name for word in process.cmdline()}
        except psutil.NoSuchProcess:
            continue
    assert {address.removeprefix("::ffff:") for address in addresses} - {"::1"} == {"127.0.0.1"}
    assert "raylet" in programs
    assert "dashboard.py" not in programs  # The dashboard would contact metadata servers.


def test_pairs_and_ladders_have_a_single_runs_scores(batch, caplog):
    Path("short.y4m").write_bytes(y4m(tuple(plane[:3] for plane in make_pair()[1])))
    shutil.copy("dis.y4m", "other.y4m")
    Path("pairs.csv").write_text(
        "reference,distorted\nref.y4m,dis.y4m\nworse.y4m,other.y4m\nref.y4m,short.y4m\nref.y4m,worse.y4m\nref.y4m,./dis.y4m\n"
    )
    assert batch() == "4 scored, 0 finished earlier, 0 failed, 1 with warnings"
    rows = pooled_rows()
    assert list(rows) == ["dis.y4m", "other.y4m", "short.y4m", "worse.y4m"]
    for name in rows:
        assert_equals_single_run(name)
    assert rows["short.y4m"]["warnings"][0] in caplog.text
    assert pq.read_table("out/frames").num_rows == 7 + 7 + 3 + 7
    caplog.clear()
    assert batch() == "0 scored, 4 finished earlier, 0 failed, 1 with warnings"
    assert rows["short.y4m"]["warnings"][0] in caplog.text


def test_shifted_pairs_are_aligned_and_their_findings_stored(batch):
    film = make_film(frames=200)
    Path("ref.y4m").write_bytes(y4m(film))
    Path("late.y4m").write_bytes(y4m(frames_of(film, range(3, 200))))
    # The second edit undoes the first, twice, so that only some chunks see a shift.
    twice = [*range(10), *range(13, 30), 29, 29, 29, *range(30, 110), *range(113, 130), 129, 129, 129, *range(130, 200)]
    Path("twice.y4m").write_bytes(y4m(frames_of(film, twice)))
    for name, codes in [("late.y4m", ["frames_missing"]), ("twice.y4m", 2 * ["frames_left_out"] + 2 * ["frames_missing"])]:
        write_manifest(name)
        assert batch("--chunk_frames", "50") == "1 scored, 0 finished earlier, 0 failed"
        assert_equals_single_run(name)
        assert [finding["code"] for finding in pooled_rows()[name]["findings"]] == codes


def test_decoded_files_whether_or_not_they_can_be_divided(batch, ffmpeg):
    ffmpeg("-f lavfi -i testsrc2=size=96x64:rate=30 -frames:v 40 -g 8 -crf 10 ref.mp4")
    ffmpeg("-i ref.mp4 -g 8 -s 48x32 small.mkv -vf fps=15 half.mp4")
    assert chunks.divide("ref.mp4", "small.mkv", 20, flags=FLAGS) == [(0, 20), (20, None)]
    assert chunks.divide("ref.mp4", "half.mp4", 5, flags=FLAGS) == [(0, None)]
    for name in ["small.mkv", "half.mp4"]:
        flags = [*FLAGS, "--subsample", "3"]
        Path("pairs.csv").write_text(f"reference,distorted\nref.mp4,{name}\n")
        batch("--chunk_frames", "10", flags=flags)
        assert_equals_single_run(name, flags)


def test_a_long_file_gets_few_chunks_unless_workers_would_idle(videos, monkeypatch):
    fine = [(first, first + 500) for first in range(0, 99_500, 500)] + [(99_500, None)]
    assert [len(cuts.coarsened(fine, workers, ladders)) for workers, ladders in [(40, 900), (40, 4), (400, 1)]] == [2, 40, 200]
    assert cuts.coarsened([(0, 500), (500, None)], 40, 900) == [(0, None)]

    score_chunk = chunks.score_chunk

    def noted(reference, distorted, first, end, **options):
        (videos / f"{first}:{end}.range").touch()
        return score_chunk(reference, distorted, first, end, **options)

    monkeypatch.setattr(chunks, "score_chunk", noted)
    monkeypatch.setattr(cuts, "shortest_chunk", lambda on_gpu: 1)
    for name, planes in zip(["ref.y4m", "dis.y4m"], make_pair(frames=24), strict=True):
        Path(name).write_bytes(y4m(planes))
    score_manifest([("ref.y4m", "dis.y4m")], "out", flags=FLAGS)
    assert {path.stem for path in videos.glob("*.range")} == {"0:3", "3:6", "6:9", "9:12", "12:15", "15:18", "18:21", "21:None"}
    assert_equals_single_run("dis.y4m")


def test_a_rerun_scores_only_what_changed(batch):
    write_manifest("dis.y4m")
    batch()
    write_manifest("dis.y4m", "worse.y4m")
    assert batch() == "1 scored, 1 finished earlier, 0 failed"
    rows = pooled_rows()
    assert batch("--cpus", "2", "--chunk_frames", "5") == "0 scored, 2 finished earlier, 0 failed"
    assert pooled_rows() == rows

    Path("dis.y4m").write_bytes(y4m(make_pair(noise=5)[1]))  # The new file has the same size.
    os.utime("dis.y4m", (1, 1))
    assert batch() == "1 scored, 1 finished earlier, 0 failed"
    assert_equals_single_run("dis.y4m")

    os.truncate(Path("out", rows["worse.y4m"]["frames_file"]), 100)
    assert batch() == "1 scored, 1 finished earlier, 0 failed"
    assert batch(flags=FLAGS[:2]) == "2 scored, 0 finished earlier, 0 failed"
    assert_equals_single_run("worse.y4m", FLAGS[:2])


def test_a_rerun_notices_an_edited_model(batch):
    write_manifest("dis.y4m")
    flags = ["-m", "path=model.json"]  # The path is relative, and the workers started in another folder.
    for weight in [1, 2]:
        write_linear_model("model.json", weight)
        assert batch(flags=flags) == "1 scored, 0 finished earlier, 0 failed"
        assert_equals_single_run("dis.y4m", flags)


def test_an_hdr_model_is_divided_as_the_command_takes_it_and_counts_in_a_rerun(batch, ffmpeg):
    # These matrices cannot be converted into each other, but the model takes each from its own.
    for name, matrix in [("ref", "ictcp"), ("dis", "bt2020nc")]:
        ffmpeg(f"-i {name}.y4m -color_range tv -color_primaries bt2020 -color_trc smpte2084 -colorspace {matrix} -g 1 -c:v ffv1 {name}.mkv")
    Path("pairs.csv").write_text("reference,distorted\nref.mkv,dis.mkv\n")
    target = {"colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"}}
    flags = ["-m", "version=hdr_vmaf_v1.1.8_3d0h"]
    for weight in [1, 2]:
        write_linear_model(Path(os.environ["VMAF_MODELS"], "hdr_vmaf_v1.1.8_3d0h.json"), weight, conversion_target=target)
        assert chunks.count_frames("ref.mkv", "dis.mkv", flags=flags) == 7
        assert batch(flags=flags) == "1 scored, 0 finished earlier, 0 failed"
        assert_equals_single_run("dis.mkv", flags)


def test_a_master_playlist_gives_a_row_for_each_variant_and_its_segments_count(batch, ffmpeg):
    for name in ["dis", "worse"]:
        ffmpeg(f"-i {name}.y4m -hls_list_size 0 {name}.m3u8")
    Path("all.m3u8").write_text("#EXTM3U\n" + "".join(f"#EXT-X-STREAM-INF:BANDWIDTH=1\n{name}.m3u8\n" for name in ["dis", "worse"]))
    write_manifest("all.m3u8")
    assert batch() == "2 scored, 0 finished earlier, 0 failed"
    shutil.copy("worse0.ts", "dis0.ts")
    assert batch() == "1 scored, 1 finished earlier, 0 failed"
    for name in ["dis.m3u8", "worse.m3u8"]:
        assert_equals_single_run(name)


def test_variants_that_are_gone_lose_their_frames(batch, ffmpeg):
    for name in ["dis", "worse"]:
        ffmpeg(f"-i {name}.y4m -hls_list_size 0 {name}.m3u8")
    write_manifest("all.m3u8")
    for listed, status, left in [("dis worse", 0, "dis worse"), ("dis absent", 234, ""), ("dis worse", 0, "dis worse"), ("dis", 0, "all")]:
        Path("all.m3u8").write_text("#EXTM3U\n" + "".join(f"#EXT-X-STREAM-INF:BANDWIDTH=1\n{name}.m3u8\n" for name in listed.split()))
        batch(status=status)
        videos = [pq.read_table(file)["distorted"][0].as_py() for file in Path("out/frames").iterdir()]
        assert sorted(Path(video).stem for video in videos) == left.split()


def test_a_pair_that_now_fails_loses_its_frames(batch):
    write_manifest("dis.y4m", "worse.y4m")
    batch()
    os.truncate("worse.y4m", 20000)
    assert batch(status=234) == "0 scored, 1 finished earlier, 1 failed"
    assert set(pq.read_table("out/frames")["distorted"].to_pylist()) == {str(Path("dis.y4m").absolute())}


def test_a_url_is_refused_as_such(batch):
    write_manifest("s3://films/a.mp4", "dis.y4m")
    assert batch(status=234) == "1 scored, 0 finished earlier, 1 failed"
    assert pooled_rows()["a.mp4"]["error"].startswith('"s3://films/a.mp4" is a URL')


def test_bad_files_do_not_stop_the_rest_of_their_ladder(batch, caplog):
    whole = Path("dis.y4m").read_bytes()
    parts = whole.split(b"FRAME\n")
    Path("damaged.y4m").write_bytes(b"FRAME\n".join(parts[:6]) + b"FROWN\n" + b"FRAME\n".join(parts[6:]))
    Path("empty.y4m").touch()
    os.mkfifo("pipe.y4m")
    causes = {"absent.y4m": "No such file", "damaged.y4m": "FRAME", "empty.y4m": "empty", "pipe.y4m": "not a regular file"}
    write_manifest("dis.y4m", *causes, "worse.y4m")
    assert batch(status=234) == "2 scored, 0 finished earlier, 4 failed"
    for name in ["dis.y4m", "worse.y4m"]:
        assert_equals_single_run(name)
    for name, cause in causes.items():
        row = pooled_rows()[name]
        assert cause in row["error"].replace(row["distorted"], "")
        assert f'"{row["distorted"]}" has no score: {row["error"]}' in caplog.messages
        assert (row["frames_file"], row["psnr_y_mean"]) == (None, None)

    Path("damaged.y4m").write_bytes(whole)
    assert batch(status=234) == "1 scored, 2 finished earlier, 3 failed"


def test_a_terminal_shows_progress_to_the_end(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    Path("empty.y4m").touch()
    write_manifest("dis.y4m", "empty.y4m", "worse.y4m")
    assert score_manifest("pairs.csv", "out", chunk_frames=1, model=MODEL).scored == 2
    last = capsys.readouterr().err.split("\r")[-1]
    assert last.startswith("100%") and "3.0/3 pairs" in last


def test_an_interrupted_batch_keeps_its_finished_pairs(batch, monkeypatch):
    write_manifest("dis.y4m", "worse.y4m")
    save = Store.save

    def save_only_the_first(store, pair, *rest):
        if pair.distorted.name == "worse.y4m":
            raise KeyboardInterrupt
        return save(store, pair, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Store, "save", save_only_the_first)
        assert "stopped" in batch(status=130)
    assert [row["error"] for row in pooled_rows().values()] == [None, "the batch was stopped before this pair"]
    assert batch() == "1 scored, 1 finished earlier, 0 failed"


def test_a_failed_write_leaves_the_earlier_files(batch, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}

    def fill_the_disk(table, file):
        file.write(b"PAR1")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_manifest("dis.y4m")
    batch()
    earlier = contents()
    monkeypatch.setattr(pq, "write_table", fill_the_disk)
    assert "No space left" in batch(flags=FLAGS[:2], status=255)
    assert contents() == earlier


@pytest.mark.parametrize(("metadata", "cause"), [({}, "not from a batch"), ({"lockstep.format": "3"}, "another version")])
def test_other_results_are_not_overwritten(batch, metadata, cause):
    write_manifest("dis.y4m")
    Path("out").mkdir()
    pq.write_table(pa.table({"mine": [1]}, metadata=metadata), "out/pooled.parquet")
    assert cause in batch(status=255)
    assert pq.read_table("out/pooled.parquet").column_names == ["mine"]


def test_workers_reserve_what_they_use(monkeypatch):
    score_chunk = chunks.score_chunk

    def checked(*arguments, **options):
        assert ray.get_runtime_context().get_assigned_resources() == {"CPU": 2}
        assert (options["threads"], options["backend"]) == (2, "cpu")
        return score_chunk(*arguments, **options)

    monkeypatch.setattr(chunks, "score_chunk", checked)
    result = score_manifest([("ref.y4m", Path("dis.y4m"))], "out", workers=Workers(cpus=2), model=MODEL)
    assert (result.scored, result.skipped, result.failures) == (1, 0, {})
    assert result.pooled.equals(pq.read_table("out/pooled.parquet"))
    assert_equals_single_run("dis.y4m", FLAGS[:2])


@pytest.mark.parametrize(
    ("words", "flags", "status", "cause"),
    [
        (["--feature", "psnr"], [], 1, "the flags of vmaf go after --"),
        (["--workers", "0"], [], 1, "at least one worker"),
        (["--gpus", "2"], [], 1, "one GPU or a part of one"),
        (["--chunk_frames", "0"], [], 1, "a chunk has from 1"),
        (["--address", "127.0.0.1:1", "--workers", "2"], [], 1, "its own number of workers"),
        ([], [*FLAGS, "--feature", "psnrr"], 255, "psnrr"),
        ([], FLAGS, 255, 'cannot read the manifest "pairs.csv"'),
    ],
)
def test_mistakes_are_refused_before_any_work(batch, words, flags, status, cause):
    assert cause in batch(*words, flags=flags, status=status)
    assert not Path("out").exists()


def test_without_ray_the_help_works_and_a_batch_says_what_to_install(batch, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "lockstep_vmaf.ray")
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    assert "pip install --find-links . 'lockstep-vmaf[ray]'" in batch(status=255)
