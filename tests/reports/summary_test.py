"""The summary on the terminal and as JSON, and --fail_below."""

import json
import os
import statistics
import unittest
from typing import Any

from support import PAIR, CommandTest, psnr

RUN = [*PAIR, "-m", "path=model.json"]

# Ten seconds, with dips at frames 20 to 22, 50, 57 and 90.
ERRORS = [{20: 30, 21: 40, 22: 35, 50: 20, 57: 10, 90: 5}.get(frame, 1 + frame % 2) for frame in range(100)]
SCORES = [psnr(error) for error in ERRORS]
HARMONIC = statistics.harmonic_mean([score + 1 for score in SCORES]) - 1
PERCENTILES = statistics.quantiles(SCORES, n=100, method="inclusive")


class SummaryTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_pair(ERRORS)

    def summary(self, *words: str, status: int = 0) -> Any:
        return json.loads(self.vmaf(*words, "--summary", "-", status=status).stdout)

    def test_statistics(self) -> None:
        expected = {
            "mean": statistics.mean(SCORES),
            "harmonic_mean": HARMONIC,
            "min": psnr(40),
            "p1": PERCENTILES[0],
            "p5": PERCENTILES[4],
            "median": statistics.median(SCORES),
            "p95": PERCENTILES[94],
            "p99": PERCENTILES[98],
            "max": psnr(1),
        }
        found = self.summary(*RUN)["renditions"][0]["scores"]["vmaf"]
        self.assertEqual(list(found), list(expected))
        for name, value in expected.items():
            self.assertAlmostEqual(found[name], value, 9, name)

    def test_worst_moments_are_a_second_apart(self) -> None:
        worst = self.summary(*RUN)["renditions"][0]["worst"]
        self.assertEqual([(at["frame"], at["time"]) for at in worst], [(21, 2.1), (50, 5.0), (90, 9.0), (1, 0.1)])
        self.assertAlmostEqual(worst[0]["score"], psnr(40))

    def test_subsampling_counts_only_its_frames(self) -> None:
        rendition = self.summary(*RUN, "--subsample", "3")["renditions"][0]
        self.assertEqual((rendition["frames"], rendition["scored_frames"]), (100, 34))
        self.assertEqual([at["frame"] for at in rendition["worst"][:3]], [21, 57, 90])
        self.assertAlmostEqual(rendition["scores"]["vmaf"]["median"], statistics.median(SCORES[::3]))

    def test_names_models_devices_conversions_and_warnings(self) -> None:
        deep = b"YUV4MPEG2 W32 H32 F10:1 Ip C420p10\n" + (b"FRAME\n" + b"\x00\x02" * 1536) * 3
        (self.folder / "deep.y4m").write_bytes(deep)
        summary = self.summary("-r", "deep.y4m", "-d", "dis.y4m", "-m", "path=model.json", "--backend", "cpu")
        self.assertEqual(summary["models"], [{"name": "vmaf", "source": "model.json"}])
        self.assertEqual([(unit["metric"], unit["backend"]) for unit in summary["devices"]], [("psnr", "cpu")])
        self.assertRegex("\n".join(summary["warnings"]), '"deep.y4m" ended before')
        (rendition,) = summary["renditions"]
        self.assertEqual((rendition["depth"], rendition["scored_format"]["depth"]), (8, 10))
        note, warning = rendition["diagnostics"]
        self.assertEqual((note["severity"], note["code"], note["fields"]["to"]), ("note", "depth_converted", 10))
        self.assertEqual((warning["code"], warning["fields"]), ("ended_early", {"shorter": "deep.y4m", "longer": "dis.y4m"}))
        self.assertEqual(rendition["conversions"], [note["message"]])

    def test_terminal_shows_a_row_for_each_rendition(self) -> None:
        self.write_video("映画\x1b[2J.y4m", [101] * 100)
        shown = self.on_terminal(*RUN, "-d", "映画\x1b[2J.y4m")
        self.assertIn(
            "vmaf            size  bitrate   mean  harmonic     p5     p1\n"
            f"  dis          32x32        -  {statistics.mean(SCORES):.2f}     {HARMONIC:.2f}  {PERCENTILES[4]:.2f}  17.24\n"
            "  映画\\x1b[2J  32x32        -  48.13     48.13  48.13  48.13\n",
            shown,
        )
        self.assertIn("16.09 at 0:02.100 (frame 21)  22.11 at 0:05.000 (frame 50)", shown)
        self.assertNotIn("\x1b[2J", shown)
        self.assertNotIn("harmonic", self.on_terminal(*RUN, "-q"))

    def test_any_file_name_gives_valid_json(self) -> None:
        name = os.fsdecode(b'caf\xe9 "1".y4m')
        self.write_video(name, [101] * 100)
        self.assertEqual(self.summary(*RUN, "-d", name)["renditions"][1]["name"], 'caf\ufffd "1"')

    def test_limits_give_their_own_status(self) -> None:
        mean = statistics.mean(SCORES)
        for limit, value in [("", mean), ("p5=", PERCENTILES[4]), (" P5 = ", PERCENTILES[4]), ("psnr_y:min=", psnr(40))]:
            self.vmaf(*RUN, "--fail_below", f"{limit}{value - 1e-6}\r")
            self.vmaf(*RUN, "--fail_below", f"{limit}{value + 1e-6}", status=3)
        self.vmaf(*RUN, "--fail_below", "psnr_cb:60")  # equal is not below

    def test_a_near_miss_is_given_with_every_digit(self) -> None:
        said = self.refusal(*RUN, "--fail_below", "psnr_cb:60.00001", status=3)
        self.assertIn("is 60, below 60.00001", said)

    def test_a_missed_limit_is_named_and_everything_is_written(self) -> None:
        self.write_video("good.y4m", [101] * 100)
        words = [*RUN, "-d", "good.y4m", "--fail_below", "30", "--fail_below", "p1=30", "-o", "{name}.xml"]
        said = self.refusal(*words, "--summary", "summary.json", status=3)
        self.assertRegex(said, r'^vmaf: failed: "dis.y4m": the p1 of vmaf is 17\.2\d{3}, below 30\n$')
        summary = self.read_json("summary.json")
        self.assertFalse(summary["passed"])
        verdicts = [[limit["passed"] for limit in rendition["thresholds"]] for rendition in summary["renditions"]]
        self.assertEqual(verdicts, [[True, False], [True, True]])
        self.assertTrue((self.folder / "dis.xml").read_text().endswith("</VMAF>\n"))

    def test_mistakes_are_refused_before_scoring(self) -> None:
        for words, status, cause in [
            (["--fail_below", "92,5"], 1, 'a number such as 93 or 92.5, not "92,5"'),
            (["--fail_below", "nan"], 1, "a number"),
            (["--fail_below", "p5="], 1, "a number"),
            (["--fail_below", "p101=3"], 1, '"p101" is not a statistic'),
            (["--fail_below", "psnr_y=40"], 1, "as in psnr_y:40"),
            (["--fail_below", "psnr_z:40"], 255, 'no score "psnr_z"; the nearest is psnr_y'),
            (["--fail_below", "40", "-n"], 255, "must name its score"),
            (["--summary", "dis.y4m"], 255, 'the summary "dis.y4m" would overwrite the input'),
            (["--html", "nowhere/report.html"], 255, 'cannot write the report "nowhere/report.html"'),
            (["--html", "out", "--summary", "./out"], 1, "two outputs"),
            (["--summary", "/dev/full"], 234, "No space left"),
        ]:
            self.assertIn(cause, self.refusal(*RUN, *words, status=status))

    def test_a_run_that_computes_nothing_still_has_its_outputs(self) -> None:
        self.assertEqual(self.summary(*PAIR, "-n", "--html", "report.html")["renditions"][0]["scores"], {})


if __name__ == "__main__":
    unittest.main()
