"""The GIL is released, and Ctrl-C gets through."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from clips import MODEL, scores
from lockstep_vmaf import score

pytestmark = pytest.mark.usefixtures("videos")

# Another thread must get its turn for the signal to be sent at all. Each call would take hours, or for ever.
PROGRAM = """
import os, signal, threading, numpy, lockstep_vmaf
from lockstep_vmaf import Scorer, chunks, score
signal.signal(signal.SIGINT, signal.default_int_handler)
frames = numpy.broadcast_to(numpy.zeros((360, 640), numpy.uint8), (10**8, 360, 640))
options = {{"model": "{model}", "backend": "cpu"}}
raw = {{"width": 640, "height": 360, "pixel_format": "420", "bitdepth": 8, **options}}
score("ref.y4m", "dis.y4m", **options).write_log("log.json")
try:
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    {call}
except KeyboardInterrupt:
    print(len(score("ref.y4m", "dis.y4m", **options).frame_numbers))
"""


def run_python(program):
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=300, check=False)
    return run.returncode, run.stdout, run.stderr


def assert_interrupted(call):
    assert run_python(PROGRAM.format(model=MODEL, call=call)) == (0, "7\n", "")


@pytest.mark.parametrize(
    "call",
    [
        "score(frames, frames, **options)",
        "scorer = Scorer(**options); [scorer.push(frame, frame) for frame in frames]",
        "score('long.yuv', 'long.yuv', **raw)",
        "chunks.score_chunk('long.yuv', 'long.yuv', 5, None, **raw)",
    ],
)
def test_ctrl_c_while_scoring(call):
    with open("long.yuv", "wb") as sparse:
        sparse.truncate(640 * 360 * 3 // 2 * 10**6)
    try:
        assert_interrupted(call)
    finally:
        os.remove("long.yuv")


@pytest.mark.parametrize(("source", "sent"), [("dis.y4m", 0), ("dis.y4m", 20000), ("dis.mkv", 2000)])
def test_ctrl_c_while_a_pipe_is_silent(ffmpeg, source, sent):
    ffmpeg("-i dis.y4m -c:v ffv1 dis.mkv")
    os.mkfifo("pipe")
    with open("pipe", "r+b", buffering=0) as pipe:
        pipe.write(Path(source).read_bytes()[:sent])
        assert_interrupted("score('ref.y4m', 'pipe', **options)")


def test_python_may_exit_while_a_daemon_thread_scores():
    program = f"""
import threading, numpy, lockstep_vmaf
frame, started = numpy.zeros((64, 64), numpy.uint8), threading.Event()
def work():
    scorer = lockstep_vmaf.Scorer(model="{MODEL}", backend="cpu")
    while True:
        scorer.push(frame, frame)
        started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    assert run_python(program) == (0, "", "")


def test_another_thread_can_feed_a_pipe():
    os.mkfifo("pipe")
    feeder = threading.Thread(target=Path("pipe").write_bytes, args=[Path("dis.y4m").read_bytes()])
    feeder.start()
    piped = score("ref.y4m", "pipe", model=MODEL)
    feeder.join()
    assert scores(piped) == scores(score("ref.y4m", "dis.y4m", model=MODEL))
    piped.write_report("report.html")  # must not wait for the pipe again
