"""Runs each `vmaf` line of the manual's shell blocks as it stands, on small videos of the names that it uses."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import MODEL, VMAF, CommandTest, give_up

ROOT = Path(__file__).resolve().parents[2]
HDR_TARGET = {
    "pixel_format": "420",
    "bit_depth": 16,
    "colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"},
}
HDR_TAGS = "-color_range tv -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"

# The whole gate is a stage of CI, so one metric will do here.
PRELUDE = """
set -eo pipefail
vmaf() { if [[ $1 == parity && $* != *--metric* ]]; then "$VMAF" "$@" --metric psnr; else "$VMAF" "$@"; fi; }
"""


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line for line in lines if re.match(r"(\w+=\S+ )*vmaf ", line)]


class Manual(CommandTest):
    def make_files(self, size="224x224", frames=3, tags=""):
        self.ffmpeg(f"-y -f lavfi -i testsrc2=size={size} -frames:v {frames} {tags} -c:v ffv1 source.mkv")
        self.ffmpeg(f"-y -i source.mkv {tags} -c:v libx264 -preset ultrafast -qp 4 encode.mp4")
        self.ffmpeg("-y -i source.mkv -i encode.mp4 -map 0 -frames:v 3 ref.y4m -map 1 -frames:v 3 dis.y4m")
        self.ffmpeg("-y -i encode.mp4 -frames:v 3 -c copy -hls_playlist_type vod rung.m3u8")
        variants = "".join(f"#EXT-X-STREAM-INF:BANDWIDTH=1000\n{name}\n" for name in ("rung.m3u8", "other.m3u8"))
        (self.folder / "master.m3u8").write_text("#EXTM3U\n" + variants)
        for original, copies in {
            "source.mkv": ["master.mkv"],
            "encode.mp4": ["1080p.mp4", "720p.mp4", "360p.mp4"],
            "ref.y4m": ["reference.y4m", "source.y4m"],
            "dis.y4m": ["distorted.y4m", "encode.y4m"],
            "model.json": ["mine.json"],
            "rung.m3u8": ["other.m3u8"],
        }.items():
            for copy in copies:
                shutil.copy(self.folder / original, self.folder / copy)

    def run_page(self, page):
        for line in commands(page):
            with self.subTest(page=page.name, line=line):
                if "--backend vulkan" in line and b"vulkan: none" in self.vmaf("--list-devices").stdout:
                    self.skipTest("there is no Vulkan device")
                run = subprocess.run(
                    ["bash", "-c", PRELUDE + line],
                    cwd=self.folder,
                    env=os.environ | {"HOME": str(self.folder), "XDG_CACHE_HOME": str(self.folder)},
                    capture_output=True,
                    text=True,
                    check=False,
                )
                self.assertEqual(run.returncode, 0, run.stderr)
                self.assertNotIn("warning", run.stderr)

    def make_batch_results(self, encoders):
        """What vmaf-batch would leave for `vmaf compare`. The Python package's tests run the two together."""
        rows = []
        for encoder in encoders:
            for encode in (self.folder / encoder).iterdir():
                self.vmaf("-r", "source.mkv", "-d", str(encode), "--summary", "row.json")
                rows.append(self.read_json("row.json") | {"columns": {"encoder": encoder}})
        (self.folder / "results").mkdir()
        (self.folder / "results/summaries.json").write_text(json.dumps({"schema": 1, "batch": rows}))

    def test_pages(self):
        self.make_files()
        for folder, encoder, best in [("x264", "libx264", 10), ("av1", "libaom-av1 -cpu-used 8", 30)]:
            (self.folder / folder).mkdir()
            self.ffmpeg("-i source.mkv " + " ".join(f"-c:v {encoder} -crf {crf} {folder}/{crf}.mp4" for crf in range(best, best + 40, 10)))
        self.make_batch_results(["x264", "av1"])
        for name in "ref.yuv", "dis.yuv":
            (self.folder / name).write_bytes(b"\0\2" * (1920 * 1080 * 3 // 2))
        pages = [page for page in ROOT.glob("docs/*.md") if page.name not in ("chunks.md", "hdr.md", "scale.md")]
        self.assertGreater(sum(len(commands(page)) for page in pages), 10)
        for page in [ROOT / "README.md", *pages]:
            self.run_page(page)

    def test_pages_on_long_videos(self):
        self.make_files(size="32x32", frames=10_010)
        for page in ROOT.glob("docs/*.md"):
            if page.name in ("chunks.md", "scale.md"):
                self.run_page(page)
        self.assertEqual(len(self.read_json("log.json")["frames"]), 10_010)

    def test_hdr(self):
        self.make_files(size="64x64", tags=HDR_TAGS)
        (self.folder / "models").mkdir()
        model = {"model_dict": MODEL["model_dict"] | {"conversion_target": HDR_TARGET}}
        for folder in self.folder, self.folder / "models":
            (folder / "hdr_vmaf_v1.1.8_3d0h.json").write_text(json.dumps(model))
        self.run_page(ROOT / "docs/hdr.md")


if __name__ == "__main__":
    for tool in "ffmpeg", "jq":
        if not shutil.which(tool):
            give_up(f"there is no {tool}")
    if "  vmaf_v0.6.1\n" not in subprocess.check_output([VMAF, "--help"], text=True):
        print("skipped: this build lacks Netflix's models")
        raise SystemExit(77)
    unittest.main()
