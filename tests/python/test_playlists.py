"""Playlists from Python, and FFmpeg's log in a process that uses FFmpeg itself."""

import subprocess
import sys
from pathlib import Path

import pytest
from clips import MODEL, scores
from lockstep_vmaf import Error, Ladder, score

pytestmark = pytest.mark.usefixtures("videos")

# It sets a callback before our module is loaded and another after, as a program that uses PyAV may.
HOST = """
import ctypes, ctypes.util, lockstep_vmaf
avutil = ctypes.CDLL(ctypes.util.find_library("avutil"))
Callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)
callbacks = [Callback(lambda _, level, text, __, name=name: level <= 32 and print(name, text.decode())) for name in ("first", "second")]
for callback in callbacks:
    avutil.av_log_set_callback(callback)
    try:
        lockstep_vmaf.score("ref.y4m", "bad.mkv", model=None, features="psnr")
    except lockstep_vmaf.Error as error:
        print(error.code)
    avutil.av_log(None, 16, b"heard")
"""


def test_a_master_playlist_gives_a_ladder(ffmpeg):
    Path("show").mkdir()
    for name in ["dis", "worse"]:
        ffmpeg(f"-i {name}.y4m -hls_list_size 0 {name}.m3u8")
    Path("show/all.m3u8").write_text("#EXTM3U\n" + "".join(f"#EXT-X-STREAM-INF:BANDWIDTH=1\n../{name}.m3u8\n" for name in ["dis", "worse"]))
    with pytest.raises(Error) as caught:
        score("ref.y4m", "show/all.m3u8", model=MODEL)
    assert caught.value.code == "outside_playlist_folder"
    ladder = score("ref.y4m", "show/all.m3u8", model=MODEL, playlist_root=Path("."))
    assert isinstance(ladder, Ladder)
    assert list(map(scores, ladder)) == [scores(score("ref.y4m", f"{name}.m3u8", model=MODEL)) for name in ["dis", "worse"]]
    ladder.write_report("report.html")
    assert "data:image/jpeg" in Path("report.html").read_text()


def test_the_host_keeps_its_log_and_damage_is_still_heard(ffmpeg):
    ffmpeg("-i dis.y4m -c:v ffv1 -level 3 bad.mkv")  # Only the log tells of a wrong checksum.
    data = bytearray(Path("bad.mkv").read_bytes())
    data[len(data) // 2] ^= 1
    Path("bad.mkv").write_bytes(data)
    run = subprocess.run([sys.executable, "-c", HOST], capture_output=True, text=True, check=False)
    assert (run.stdout.splitlines(), run.stderr) == (["damaged_frame", "first heard", "damaged_frame", "second heard"], "")
