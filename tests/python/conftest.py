import os
import shutil
import subprocess

import pytest
from clips import make_pair, y4m


@pytest.fixture
def videos(tmp_path, monkeypatch):
    """Works in a folder that has ref.y4m, dis.y4m and worse.y4m."""
    monkeypatch.chdir(tmp_path)
    reference, distorted = make_pair()
    for name, planes in {"ref": reference, "dis": distorted, "worse": make_pair(noise=30)[1]}.items():
        (tmp_path / f"{name}.y4m").write_bytes(y4m(planes))
    return tmp_path


@pytest.fixture
def ffmpeg():
    if shutil.which("ffmpeg") is None and not os.environ.get("LOCKSTEP_REQUIRE_TOOLS"):
        pytest.skip("there is no ffmpeg command")
    return lambda line: subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *line.split()], check=True)
