"""Files and arrays are matched by what they show, and the result says how."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from clips import MODEL, frames_of, make_film, scores, y4m
from lockstep_vmaf import Options, Run, UsageError, VmafWarning, _native, chunks, score

FILM = make_film()
STALLED = frames_of(FILM, [*range(60), *[59] * 5, *range(60, 85)])
CLEAN = frames_of(FILM, range(85))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("film.y4m").write_bytes(y4m(FILM))
    Path("stalled.y4m").write_bytes(y4m(STALLED))
    return "film.y4m", "stalled.y4m"


def test_arrays_are_aligned_as_files_are(files):
    of_files, of_arrays = score(*files, model=MODEL), score(FILM, STALLED, model=MODEL, frame_rate=25)
    assert scores(of_files) == scores(of_arrays) == scores(score(CLEAN, CLEAN, model=MODEL))
    for result in of_files, of_arrays, pickle.loads(pickle.dumps(of_arrays)):
        assert result.frame_map == [Run(0, 0, 60, 1), Run(60, 65, 25, 1)]
        found = [(each.code, each.video, each.first_frame, each.frames, each.start) for each in result.findings]
        assert found == [("frames_left_out", "distorted", 60, 5, 2.4), ("frames_missing", "reference", 85, 5, 3.4)]
    assert score(FILM, STALLED, model=MODEL, as_is=True).frame_map == [Run(0, 0, 90, 1)]


def test_arrays_of_other_lengths_are_aligned_on_request():
    late = frames_of(FILM, range(4, 90))
    with pytest.raises(UsageError, match="align=True"):
        score(FILM, late, model=MODEL)
    assert score(FILM, late, model=MODEL, align=True).frame_map == [Run(4, 0, 86, 1)]


def test_full_range_arrays_of_an_odd_size_are_converted():
    limited = tuple(plane[:8, :rows, :columns] for plane, (rows, columns) in zip(FILM, [(63, 95), (31, 47), (31, 47)]))
    gains = [(16, 255 / 219, 0), (128, 255 / 224, 128), (128, 255 / 224, 128)]
    full = tuple(np.rint((plane - float(zero)) * gain + to).astype(np.uint8) for plane, (zero, gain, to) in zip(limited, gains))
    with pytest.warns(VmafWarning, match="full range"):
        result = score(limited, full, model=None, features="psnr")
    assert min(result.pooled[f"psnr_{plane}"]["min"] for plane in ["y", "cb", "cr"]) > 50


def test_a_shifted_pair_is_counted_and_kept_whole(files):
    assert chunks.count_frames(*files, model=MODEL) == 85
    assert chunks.divide(*files, 20, model=MODEL) == [(0, None)]


def test_every_input_flag_has_its_type():
    for name, is_switch in _native.input_flags().items():
        assert (Options.__annotations__[name] is bool) == is_switch


def test_a_result_pickled_before_findings_has_none(files):
    result = score(*files, model=MODEL)
    for name in ["findings", "frame_map", "diagnostics"]:
        del vars(result)[name]
    assert pickle.loads(pickle.dumps(result)).findings == []
