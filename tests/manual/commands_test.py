"""Runs the manual's shell examples, on small videos.

The tutorial and the guides are followed as a reader would: each `sh` block runs whole, in the folder that the tutorial has
filled, but with the sizes of the videos divided by five. In those pages:

- a block must succeed, unless it ends in the comment `# exit status N`;
- each message code in a `text` block, such as `[scaled]`, must be printed by the `sh` block before it;
- a block after the line `<!-- not run: REASON -->` is left out.

Of the README and the reference, only the lines that start with `vmaf` run, on the files that `Reference` makes.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import MODEL, CommandTest, give_up

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
TUTORIAL = DOCS / "tutorial.md"
SMALLER_SIZES = {"1920x1080": "384x216", "1280x720": "256x144", "640x360": "128x72"}
NETFLIX_MODELS = ["vmaf_v0.6.1", "vmaf_v0.6.1neg"]
HDR_MODEL = "hdr_vmaf_v1.1.8_3d0h"
HDR_TARGET = {
    "pixel_format": "420",
    "bit_depth": 16,
    "colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"},
}
HDR_TAGS = "-color_range tv -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"

# Two subcommands get less to do. All of `vmaf parity` is a stage of CI, and tests/search covers `vmaf ladder`.
PRELUDE = """
set -eo pipefail
vmaf() {
  if [[ $1 == parity && $* != *--metric* ]]; then set -- "$@" --metric psnr; fi
  if [[ $1 == ladder ]]; then set -- "$@" --sizes 216,108 --quality_step 12; fi
  "$VMAF" "$@"
}
ffmpeg() { command ffmpeg -nostdin -v error "$@"; }
"""


def blocks(page):
    """The language and the text of each fenced block that is not marked as not run."""
    found = re.findall(r"^(<!-- not run: [^\n]*-->\n)?```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, text) for not_run, language, text in found if not not_run]


def vmaf_lines(page):
    lines = "".join(text for language, text in blocks(page) if language == "sh").replace("\\\n", " ").splitlines()
    return [line for line in lines if re.match(r"(\w+=\S+ )*vmaf ", line)]


def write_stand_in_models(folder):
    """The command takes these only where the build lacks the real model of that name. No build has the HDR model."""
    folder.mkdir()
    estimate = json.loads((ROOT / "models/vmaf_estimate.json").read_bytes())
    del estimate["model_dict"]["default_name"]
    estimate["model_dict"]["score_transform"] = {"p0": 0, "p1": 1}  # so that enable_transform is allowed
    for version in NETFLIX_MODELS:
        (folder / f"{version}.json").write_text(json.dumps(estimate))
    (folder / f"{HDR_MODEL}.json").write_text(json.dumps({"model_dict": MODEL["model_dict"] | {"conversion_target": HDR_TARGET}}))


def run_script(script, folder):
    return subprocess.run(
        ["bash", "-c", PRELUDE + script],
        cwd=folder,
        env=os.environ | {"HOME": str(folder), "XDG_CACHE_HOME": str(folder), "VMAF_MODELS": str(folder / "models")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


class TutorialAndGuides(unittest.TestCase):
    def follow(self, page, folder):
        printed = ""
        for language, text in blocks(page):
            if language == "sh":
                script = re.sub(r"\d+x\d+", lambda size: SMALLER_SIZES.get(size[0], size[0]), text)
                stated_status = re.search(r"# exit status (\d+)\n\Z", text)
                run = run_script(script, folder)
                printed = run.stdout
                self.assertEqual(run.returncode, int(stated_status[1]) if stated_status else 0, script + printed)
                self.assertNotIn("vmaf: warning", printed)
            elif language == "text":
                for code in re.findall(r"\[\w+\]$", text, re.MULTILINE):
                    self.assertIn(code, printed)

    def test_each_guide_follows_the_tutorial(self):
        top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        start = top / "tutorial"
        start.mkdir()
        write_stand_in_models(start / "models")
        self.follow(TUTORIAL, start)
        guides = sorted(DOCS.glob("guides/*.md"))
        self.assertTrue(guides)
        for guide in guides:
            with self.subTest(guide=guide.name):
                self.follow(guide, shutil.copytree(start, top / guide.stem))


class Reference(CommandTest):
    def make_files(self, size="224x224", tags=""):
        write_stand_in_models(self.folder / "models")
        self.ffmpeg(f"-y -f lavfi -i testsrc2=size={size} -frames:v 3 {tags} -c:v ffv1 source.mkv")
        self.ffmpeg(f"-y -i source.mkv {tags} -c:v libx264 -preset ultrafast -qp 4 encode.mp4")
        self.ffmpeg("-y -i source.mkv -i encode.mp4 -map 0 ref.y4m -map 1 dis.y4m")
        self.ffmpeg("-y -i encode.mp4 -c copy -hls_playlist_type vod rung.m3u8")
        variants = "".join(f"#EXT-X-STREAM-INF:BANDWIDTH=1000\n{name}\n" for name in ("rung.m3u8", "other.m3u8"))
        (self.folder / "master.m3u8").write_text("#EXTM3U\n" + variants)
        for original, copies in {
            "source.mkv": ["master.mkv"],
            "encode.mp4": ["1080p.mp4", "720p.mp4", "360p.mp4", "hdr.mp4"],
            "ref.y4m": ["reference.y4m", "source.y4m"],
            "dis.y4m": ["distorted.y4m", "encode.y4m"],
            "model.json": ["mine.json"],
            f"models/{HDR_MODEL}.json": [f"{HDR_MODEL}.json"],
            "rung.m3u8": ["other.m3u8"],
        }.items():
            for copy in copies:
                shutil.copy(self.folder / original, self.folder / copy)

    def run_page(self, page):
        for line in vmaf_lines(page):
            with self.subTest(page=page.name, line=line):
                if "--backend vulkan" in line and b"vulkan: none" in self.vmaf("--list-devices").stdout:
                    self.skipTest("there is no Vulkan device")
                run = run_script(line, self.folder)
                self.assertEqual(run.returncode, 0, run.stdout)
                self.assertNotIn("vmaf: warning", run.stdout)

    def make_batch_results(self, encoders):
        """What vmaf-batch would leave for `vmaf compare`. The Python package's tests run the two together."""
        rows = []
        for encoder in encoders:
            for encode in (self.folder / encoder).iterdir():
                self.vmaf("-r", "source.mkv", "-d", str(encode), "-m", "vmaf_estimate", "--summary", "row.json")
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
        pages = sorted(set(DOCS.glob("*.md")) - {TUTORIAL, DOCS / "hdr.md"})
        self.assertGreater(sum(len(vmaf_lines(page)) for page in pages), 10)
        for page in [ROOT / "README.md", *pages]:
            self.run_page(page)

    def test_hdr(self):
        self.make_files(size="64x64", tags=HDR_TAGS)
        self.run_page(DOCS / "hdr.md")


if __name__ == "__main__":
    for tool in "ffmpeg", "ffprobe", "jq":
        if not shutil.which(tool):
            give_up(f"there is no {tool}")
    unittest.main()
