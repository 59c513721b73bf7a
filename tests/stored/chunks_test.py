"""Chunks that a release wrote merge in every later one. The files beside this one must never be written anew.

Each folder has two chunks of a ladder with every metric, and the logs and the summary that its release made of
them. The videos are those of `write_videos`. Up to format 4, ssimulacra2 had another definition, so those folders
also have the second chunk with that metric cut out of it, which a new chunk may complete.
"""

import csv
import json
import shutil
import sys
import unittest
from pathlib import Path

from support import CommandTest

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "conformance"))

from patterns import write_pair

FORMATS = ["chunk_format_2", "chunk_format_3", "chunk_format_4", "chunk_format_5", "chunk_format_6"]
WITH_VMAFX_SSIMULACRA2 = FORMATS[:3]


def write_videos(folder):
    """short.y4m lacks the last of the three frames."""
    reference, distorted = write_pair("rings blocks 320x216 420 8", folder)
    shutil.move(reference, folder / "ref.y4m")
    shutil.move(distorted, folder / "dis.y4m")
    whole = (folder / "dis.y4m").read_bytes()
    (folder / "short.y4m").write_bytes(whole[: whole.rindex(b"FRAME\n")])


def holds(new, old):
    """True if the new summary has everything in the old one, to the digits that do not depend on the maths library."""
    if isinstance(old, dict):
        if "harmonic_mean" in old and old["min"] < -1:
            old = old | {"harmonic_mean": None}  # Such scores have none, though earlier summaries gave a number.
        return all(key in new and holds(new[key], value) for key, value in old.items() if key != "version")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return abs(new - old) < 1e-9 if isinstance(old, float) else new == old


class StoredChunks(CommandTest):
    def assert_logs_are_those_of(self, stored):
        for name in ["dis.csv", "short.csv"]:
            self.assertEqual((self.folder / name).read_text(), (stored / name).read_text(), name)

    def test_they_merge_into_the_logs_and_the_summary_of_their_release(self):
        for stored in (HERE / name for name in FORMATS):
            with self.subTest(stored.name):
                chunks = [str(stored / name) for name in ["0.chunk", "1.chunk"]]
                self.vmaf("merge", *chunks, "-o", "{name}.csv", "--summary", "summary.json", "--html", "report.html")
                self.assert_logs_are_those_of(stored)
                self.assertTrue(holds(self.read_json("summary.json"), json.loads((stored / "summary.json").read_text())))
                self.assertIn('"short.y4m": a video ends early', self.refusal("merge", *chunks, "--fail_below", "0", status=3))

    def test_a_new_chunk_completes_an_old_one(self):
        write_videos(self.folder)
        for stored in (HERE / name for name in FORMATS):
            with self.subTest(stored.name):
                flags = (stored / "flags.txt").read_text().split()
                old_chunk = stored / "1.chunk"
                if stored.name in WITH_VMAFX_SSIMULACRA2:
                    self.vmaf(*flags, "--range", ":1", "--chunk", "new")
                    self.assertIn("ssimulacra2 is the variant of VMAFx", self.refusal("merge", "new", str(old_chunk), status=255))
                    flags = " ".join(flags).replace(" --feature ssimulacra2", "").split()
                    old_chunk = stored / "1_without_ssimulacra2.chunk"
                self.vmaf(*flags, "--range", ":1", "--chunk", "new")
                self.vmaf("merge", "new", str(old_chunk), "-o", "{name}.csv", "--html", "report.html")
                new, old = (list(csv.DictReader((folder / "dis.csv").read_text().splitlines())) for folder in (self.folder, stored))
                self.assertLessEqual(old[0].keys() - new[0].keys(), {"ssimulacra2"})
                self.assertEqual(new[1:], [{name: row[name] for name in new[0]} for row in old[1:]])
                self.assertIn("data:image/jpeg", (self.folder / "report.html").read_text())

    def test_scores_of_a_former_definition_are_named_as_such(self):
        said = self.refusal("merge", *(str(HERE / FORMATS[0] / name) for name in ["0.chunk", "1.chunk"]), status=0)
        self.assertRegex(said, r"ssimulacra2: -?[\d.]+ \(the variant of VMAFx")

    def test_the_present_format_has_an_example(self):
        self.write_pair([1])
        self.vmaf("-r", "ref.y4m", "-d", "dis.y4m", "-m", "model.json", "--chunk", "new")
        first_lines = [path.read_bytes().split(b"\n")[0] for path in (self.folder / "new", HERE / FORMATS[-1] / "0.chunk")]
        self.assertEqual(*first_lines)


if __name__ == "__main__":
    unittest.main()
