"""Chunks merge to the scores of a single run."""

from pathlib import Path

import pytest
from clips import MODEL, command_log, logged_scores, scores, vmaf
from lockstep_vmaf import Error, UsageError, VmafWarning, chunks, score

pytestmark = pytest.mark.usefixtures("videos")
OPTIONS = {"model": MODEL, "features": "psnr:enable_apsnr=true"}


def cut(distorted, ranges, **options):
    return [chunks.score_chunk("ref.y4m", distorted, first, end, **{**OPTIONS, **options}) for first, end in ranges]


def test_merged_chunks_equal_a_single_run():
    merged, whole = chunks.merge(cut("dis.y4m", [(4, None), (0, 3), (3, 4)])), score("ref.y4m", "dis.y4m", **OPTIONS)
    assert (scores(merged), merged.pooled, merged.aggregates) == (scores(whole), whole.pooled, whole.aggregates)


def test_a_ladder_of_compressed_files(ffmpeg):
    ffmpeg("-i worse.y4m -g 2 worse.mp4")
    ladder = ["dis.y4m", "worse.mp4"]
    assert chunks.count_frames("ref.y4m", ladder, **OPTIONS) == 7
    ranges = chunks.divide("ref.y4m", ladder, 2, **OPTIONS)
    assert ranges == [(0, 1), (1, 3), (3, 5), (5, None)]
    parts = cut(ladder, ranges)
    merged = chunks.merge_ladder(parts)
    assert list(map(scores, merged)) == list(map(scores, score("ref.y4m", ladder, **OPTIONS)))
    merged[1].write_report("report.html")
    assert "data:image/jpeg" in Path("report.html").read_text()
    with pytest.raises(UsageError, match="merge_ladder"):
        chunks.merge(parts)


def test_chunks_are_the_commands():
    Path("first").write_bytes(*cut("dis.y4m", [(0, 3)]))
    vmaf("-r", "ref.y4m", "-d", "dis.y4m", f"-mversion={MODEL}", "--feature", OPTIONS["features"], "--range=3:", "--chunk=rest")
    merged = chunks.merge(["first", Path("rest")])
    assert scores(merged) == logged_scores(command_log("merge", "first", "rest"))
    with pytest.raises(Error, match="would overwrite"):
        merged.write_log("rest", "json")


def test_a_merge_repeats_the_warnings():
    for path in Path("ref.y4m"), Path("dis.y4m"):
        path.write_bytes(path.read_bytes().replace(b" Ip", b" It", 1))
    with pytest.warns(VmafWarning):
        parts = cut("dis.y4m", [(0, 3), (3, None)])
    with pytest.warns(VmafWarning) as caught:
        chunks.merge(parts)
    assert [(each.message.code, each.message.fields["path"]) for each in caught] == [("interlaced", "ref.y4m")]


def test_refusals_name_the_chunk():
    start, end = cut("dis.y4m", [(0, 3), (3, None)])
    for other in end[:-1], *cut("worse.y4m", [(3, None)]), *cut("dis.y4m", [(2, None), (4, None)]):
        with pytest.raises(Error, match=r"chunks\[1\]"):
            chunks.merge([start, other])
    for bad in (-1, 3), (3, 3), (7, None):
        with pytest.raises(Error, match=str(bad[0])):
            cut("dis.y4m", [bad])
