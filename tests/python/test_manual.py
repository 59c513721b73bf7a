"""The manual's Python examples run as they stand, and mypy accepts them."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lockstep_vmaf import Error, check_options, score

ROOT = Path(__file__).resolve().parents[2]
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if "```python" in page.read_text(encoding="utf-8")]

if importlib.util.find_spec("torch") is None and not os.environ.get("LOCKSTEP_REQUIRE_TOOLS"):
    pytest.skip("there is no PyTorch", allow_module_level=True)


def examples(page):
    """Each may use what those before it have made."""
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL))


@pytest.fixture
def files(videos, ffmpeg):
    try:
        check_options()
    except Error:
        pytest.skip("this build lacks Netflix's models")
    Path("frames").mkdir()
    ffmpeg("-f lavfi -i testsrc2=size=256x224 -frames:v 6 -c:v ffv1 source.mkv")
    ffmpeg("-i source.mkv -crf 18 encode.mp4 frames/%04d.png -c:v png rgb.mkv")
    for copy in "1080p.mp4", "720p.mp4":
        shutil.copy("encode.mp4", copy)
    for summary, encoder, suffix in ("a.json", "libx264 -crf", "mp4"), ("b.json", "mpeg4 -q:v", "avi"):
        encodes = [f"{quality}.{suffix}" for quality in (16, 21, 26, 31)]
        ffmpeg("-i source.mkv " + " ".join(f"-c:v {encoder} {int(name[:2]) - 14 * (suffix == 'avi')} {name}" for name in encodes))
        score("source.mkv", encodes).write_summary(summary)
    Path("pairs.csv").write_text("reference,distorted\nsource.mkv,encode.mp4\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(files, page):
    # Ray must find the four cores that an example asks for.
    environment = os.environ | {"XDG_CACHE_HOME": os.getcwd(), "RAY_OVERRIDE_RESOURCES": '{"CPU": 4}'}
    run = subprocess.run([sys.executable, "-c", examples(page)], env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert "warning" not in run.stderr.lower()


def test_mypy_accepts_the_examples(tmp_path):
    assert len(PAGES) >= 2
    for page in PAGES:
        (tmp_path / f"{page.stem}_examples.py").write_text(examples(page), encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "--no-warn-return-any", *tmp_path.glob("*.py")]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | {"MYPYPATH": "python", "PYTHONPATH": ""}, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout
