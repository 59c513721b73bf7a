"""Uses the report's verdict, tables, charts and exports, and the pages of rate and quality."""

import unittest
from xml.etree import ElementTree

from page_support import PSNR_MODEL, RUN, Keys, PageCase
from support import flat_frame, header, psnr

SVG = "{http://www.w3.org/2000/svg}"


class PageTest(PageCase):
    def write_renditions(self, errors: dict[str, list[int]]) -> list[str]:
        """Returns the words that score them."""
        self.write_video("ref.y4m", [100] * len(next(iter(errors.values()))))
        for name, ours in errors.items():
            self.write_video(f"{name}.y4m", [100 + error for error in ours])
        return ["-r", "ref.y4m", *(word for name in errors for word in ["-d", f"{name}.y4m"])]

    def limit_levels(self) -> list[float]:
        """Reads the limits' lines off the timeline's own scale."""
        ticks = [(float(n.get_attribute("y")), float(n.text)) for n in self.find_all("#timeline .grid text[text-anchor=end]")]
        (first_y, first), (last_y, last) = ticks[0], ticks[-1]
        heights = [float(n.get_attribute("d").split()[-1]) for n in self.find_all("#timeline .limit path")]
        return sorted(round(first + (y - first_y) * (last - first) / (last_y - first_y)) for y in heights)

    def test_the_verdict_names_each_limit_and_the_timeline_draws_it(self) -> None:
        run = [*self.write_renditions({"good": [1, 2, 1], "poor": [8, 8, 8]}), *PSNR_MODEL]
        self.open_page(*run)
        self.assertEqual((self.text("#verdict"), self.texts("#verdict-reason code")[0]), ("No limits were set", "--fail_below 30"))
        self.assertEqual(self.limit_levels(), [])

        self.open_page(*run, "--fail_below", "35", "--fail_below", "min=40@good", "--fail_below", "psnr_cb:20", status=3)
        self.assertEqual((self.text("#verdict"), self.text("#verdict-reason")), ("Failed", "1 of 2 renditions misses a limit."))
        self.assertEqual(self.texts("#renditions .pill"), ["passed", "failed"])
        (missed,) = self.texts("#limits li.failed")
        self.assertRegex(missed, rf"^The mean of .* must be at least 35\. Missed by poor \({psnr(8):.2f}\)\.$")
        self.assertRegex(self.text("#limits"), rf"For good, the minimum of .* must be at least 40\. It is {psnr(2):.2f}\.")
        self.assertEqual(self.limit_levels(), [35, 40])
        self.assertCountEqual(self.texts("#timeline .limit"), ["Mean ≥ 35", "Minimum ≥ 40 for good"])
        self.click("#renditions input")
        self.assertEqual(self.limit_levels(), [35])
        self.click("#score option[value=psnr_cb]")
        self.assertEqual(self.limit_levels(), [20])

    def test_a_baseline_is_a_limit(self) -> None:
        self.write_pair([2, 2])
        self.vmaf(*RUN, "--summary", "before.json")
        self.write_pair([4, 4])
        for drop, verdict, status in [(7, "Passed", 0), (2, "Failed", 3)]:
            self.open_page(*RUN, "--baseline", "before.json", "--max_drop", str(drop), status=status)
            self.assertEqual(self.text("#verdict"), verdict)
            self.assertIn(f"may drop by at most {drop} from the baseline. It is {psnr(4):.2f}, and was {psnr(2):.2f}.", self.text("#limits"))
            self.assertEqual(self.limit_levels(), [round(psnr(2) - drop)])

    def test_a_finding_of_all_renditions_is_said_once_and_many_are_folded(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc2=96x64:r=10,scroll=h=0.02 -frames:v 100 ref.y4m")
        self.ffmpeg("-i ref.y4m -vf select=not(between(mod(n\\,20)\\,8\\,12)),fps=10,gblur=sigma=0.5 a.y4m")
        (self.folder / "b.y4m").write_bytes((self.folder / "a.y4m").read_bytes())
        self.open_page("-r", "ref.y4m", "-d", "a.y4m", "-d", "b.y4m", *PSNR_MODEL)
        said = [f"Freeze. The picture stands still for 5 frames ({n}–{n + 4}, from 0:0{n / 10:.3f}). In both renditions." for n in range(8, 100, 20)]
        self.assertEqual(self.texts("#findings li"), said[:3])
        self.assertEqual(len(self.find_all("#timeline .finding-mark")), len(said))
        self.press("#findings .more", Keys.ENTER)
        self.assertEqual(self.texts("#findings li"), said)
        self.type_on(Keys.ENTER)
        self.assertRegex(self.text("#frame-name"), r"^Frame (6[89]|7[012]) ")

    def test_names_stay_text(self) -> None:
        name = "<img src=x onerror=console.error(1)> &amp; {bulk} <!--<script>"
        self.write_pair([1, 2, 3])
        self.write_video(f"{name}.y4m", [100] * 4)
        model = "</script><i>__proto__"
        words = ["-r", f"{name}.y4m", "-d", "dis.y4m", "-d", f"{name}.y4m", "-m", f"path=model.json:name={model}"]
        self.open_page(*words, "--fail_below", "40", status=3)
        self.assertEqual(self.text("h1"), f"{name}.y4m")
        self.assertEqual(self.texts("#renditions .name"), ["dis", name])
        self.assertEqual(self.texts("#renditions .pill"), ["failed", "passed"])
        self.assertRegex(self.text("#limits"), f"{model}.* Missed by dis .*(early|before)")
        self.assertIn(model, self.find("#score option").text)
        self.assertIn(name, self.text("#warnings"))
        self.assertIn(name, self.hover("#timeline"))
        self.assertEqual(self.find_all("i, img[src=x]"), [])

    def test_exports_keep_names_as_text(self) -> None:
        formulas, others = ["=cmd()", "+1", "@x"], ['a,"b"\nc', "<script>\x01&"]
        errors = {name: [n + 1, n + 2] for n, name in enumerate(formulas + others)}
        self.open_page(*self.write_renditions(errors), *PSNR_MODEL)
        cells = [f"'{name}" for name in formulas] + others

        frames = self.download_csv("timeline")
        self.assertEqual([(row["rendition"], row["frame"], row["time"]) for row in frames],
                         [(cell, *frame) for cell in cells for frame in [("0", "0"), ("1", "0.1")]])  # fmt: skip
        self.assertEqual([round(float(row["vmaf"]), 3) for row in frames], [round(psnr(e), 3) for ours in errors.values() for e in ours])
        for part in ["renditions", "scenes"]:
            self.assertEqual([(row["rendition"], round(float(row["min"]), 3)) for row in self.download_csv(part)],
                             [(cell, round(psnr(max(ours)), 3)) for cell, ours in zip(cells, errors.values())])  # fmt: skip
        bins = [row for row in self.download_csv("distribution") if row["rendition"] == cells[0] and row["percent"] == "50"]
        for row, error in zip(bins, [2, 1], strict=True):
            self.assertTrue(float(row["from"]) <= psnr(error) < float(row["to"]), row)

        text = self.download("#timeline-svg", "timeline.svg")
        svg = ElementTree.fromstring(text)
        legend = [node.text for node in svg.findall(f".//*[@class='legend']/{SVG}text")]
        self.assertEqual(legend, [name.replace("\x01", "\ufffd") for name in errors])
        self.assertEqual(len({node.get("stroke") for node in svg.findall(f".//{SVG}path[@class='scores']")}), len(errors))
        self.assertEqual({node.tag.removeprefix(SVG) for node in svg.iter()}, {"svg", "title", "g", "rect", "path", "circle", "text"})
        self.assertNotIn("var(", text)

    def test_fifteen_renditions_can_be_told_apart_and_fit_a_phone(self) -> None:
        errors = {f"a_rendition_with_a_rather_long_name_{n}": [n, n + 1] for n in range(1, 16)}
        self.open_page(*self.write_renditions(errors), *PSNR_MODEL, "--fail_below", "10")
        strokes = "return [...document.querySelectorAll('#timeline .scores')].map((line) => getComputedStyle(line).stroke)"
        light = set(self.browser.execute_script(strokes))
        self.emulate_media("prefers-color-scheme", "dark")
        self.assertEqual(len(light | set(self.browser.execute_script(strokes))), 2 * len(errors))
        self.assertEqual(self.texts("#timeline [data-rendition] > g > text"), [str(n) for n in range(1, 16)])

        self.press("#timeline", Keys.TAB, Keys.TAB)
        self.assertEqual([node.get_attribute("data-rendition") for node in self.find_all("#timeline g:not(.faded):has(> .scores)")], ["2"])
        self.type_on(Keys.ENTER)
        self.assertEqual((len(self.find_all("#timeline .scores")), len(self.find_all("#renditions :checked"))), (1, 1))
        self.assertRegex(self.text("#worst-subject"), r"_name_2 ")
        self.click("#show-all")
        self.assertEqual(len(self.find_all("#timeline .scores")), len(errors))

        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {"width": 390, "height": 800, "deviceScaleFactor": 2, "mobile": False})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.settle()
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 390)

    def test_each_score_shows_its_own_bad_end_and_its_clips_score(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc2=size=160x96:rate=25:duration=1 ref.y4m -crf 20 high.mp4 -crf 42 low.mp4")
        words = ["-r", "ref.y4m", "-d", "high.mp4", "-d", "low.mp4", "-n", "--feature", "butteraugli", "--feature", "cvvdp"]
        renditions = self.open_page(*words)["renditions"]
        worst = renditions[1]["scores"]["butteraugli_max"]
        self.assertEqual(self.texts("#renditions th")[5:], ["95th percentile", "99th percentile", "Maximum"])
        self.assertEqual(self.texts("#renditions tr:last-child td")[5:], [f"{worst[name]:.2f}" for name in ["p95", "p99", "max"]])
        self.assertEqual((self.text("#worst-title"), self.texts("#moments b")[0]), ("Worst frames", f"{worst['max']:.2f}"))
        self.assertEqual((self.texts("#scenes th")[5], self.texts("#scenes td")[5]), ("Maximum", f"{worst['max']:.2f}"))
        self.assertEqual(self.texts("#verdict-reason code")[0].split(":")[0], "--fail_above butteraugli_max")

        self.click("#score option[value=cvvdp]")
        self.assertEqual(self.texts("#renditions th")[3], "Clip score")
        self.assertEqual(self.texts("#renditions td:nth-child(4)"), [f"{r['aggregates']['cvvdp_clip']:.2f}" for r in renditions])
        self.assertEqual(self.texts("#renditions td:last-child"), 2 * ["standard_4k, 25 fps"])
        self.assertEqual(self.texts("#scenes th")[5], "Minimum")

    def test_controls_of_a_ladder(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc2=size=160x96:rate=25:duration=4 ref.y4m -crf 20 high.mp4 -crf 42 -g 50 low.mp4")
        high, low = self.open_page("-r", "ref.y4m", "-d", "high.mp4", "-d", "low.mp4", *PSNR_MODEL, "--feature", "float_ssim")["renditions"]
        self.assertEqual([n.get_attribute("label") for n in self.find_all("#score optgroup")], ["Models", "Requested metrics", "Features"])
        self.assertEqual(self.texts("#renditions td:nth-child(4)"), [f"{r['scores']['vmaf']['mean']:.2f}" for r in (high, low)])
        self.assertRegex(self.hover("#ladder", 200), rf"high · \d+ kb/s Mean {high['scores']['vmaf']['mean']:.2f}")
        self.assertEqual([float(row["bitrate"]) for row in self.download_csv("ladder")], [low["bitrate"], high["bitrate"]])
        self.assertRegex(self.hover("#timeline"), r"^0:0[12].\d\d0 · frame (49|50) high [\d.]+ low [\d.]+$")

        whole = "0:00.000 to 0:03.960"
        self.assertEqual(self.text("#view"), whole)
        self.click("#zoom-in")
        self.assertEqual(self.text("#view"), "0:00.990 to 0:02.970")
        types = "".join(self.texts("#timeline .frame-type"))
        self.assertRegex(types, r"^[PB]{25}I[PB]{24}$")
        self.assertRegex(self.hover("#timeline", 0, self.find("#timeline").size["height"] // 2 - 20), r"low [IPB]-frame, [\d.]+ kb$")
        self.press("#timeline", Keys.ARROW_RIGHT)
        self.assertEqual(self.text("#view"), "0:01.386 to 0:03.366")
        self.click("#zoom-out")
        self.assertEqual(self.text("#view"), whole)
        self.point_at("#timeline", 50).click_and_hold().move_by_offset(200, 0).release().perform()
        self.assertRegex(self.text("#view"), r"0:02\.[012]\d+ to 0:02\.[89]")
        self.click("#zoom-reset")
        self.assertEqual(self.text("#view"), whole)

        for control, plots in [
            ("#cumulative", ["#distribution"]),
            ("#renditions input", ["#timeline", "#ladder", "#distribution"]),
            ("#score option[value=psnr_cr]", ["#timeline", "#ladder", "#distribution"]),
        ]:
            before = {plot: self.drawing(plot) for plot in plots}
            self.click(control)
            for plot in plots:
                self.assertNotEqual(self.drawing(plot), before[plot], f"{control} leaves {plot} as it was")
        self.assertRegex(self.hover("#distribution", self.find("#distribution").size["width"] // 2 - 5), r"^Frames below [\d.]+ low 100.0%$")
        self.assertEqual(self.texts("#renditions td:nth-child(4)")[1], f"{low['scores']['psnr_cr']['mean']:.2f}")
        self.assertEqual(self.texts("#moments b")[0], f"{low['scores']['psnr_cr']['min']:.2f}")

        self.click("#score option")
        self.assertRegex(self.text("#frame-name"), rf"^Frame {low['worst'][0]['frame']} ")
        self.click("#chosen option")
        self.click("#moments button:last-child")
        self.assertRegex(self.text("#frame-name"), rf"^Frame {high['worst'][-1]['frame']} ")
        self.click("#locate")
        self.assertNotEqual(self.text("#view"), whole)

        for _ in (high, low):
            self.click("#renditions :checked")
        self.assertEqual([self.hover(plot) for plot in ["#timeline", "#ladder", "#distribution"]], ["", "", ""])

    def test_scenes_come_worst_first_and_a_page_at_a_time(self) -> None:
        length, errors = 20, [3, 9, 1, 12, 5, 7, 2, 11, 4, 10, 6, 8]
        levels = [40 + 150 * (scene % 2) for scene in range(len(errors))]
        self.write_video("ref.y4m", [level for level in levels for _ in range(length)])
        self.write_video("dis.y4m", [level + error for level, error in zip(levels, errors) for _ in range(length)])
        self.open_page(*RUN)
        rows = [(f"Scene {errors.index(error) + 1}", f"{psnr(error):.2f}") for error in sorted(errors, reverse=True)]
        self.assertEqual(list(zip(self.texts("#scenes button"), self.texts("#scenes b"))), rows[:10])
        self.press("#scenes-next", Keys.ENTER)
        self.assertEqual(list(zip(self.texts("#scenes button"), self.texts("#scenes b"))), rows[10:])
        self.press("#scenes button", Keys.ENTER)
        self.assertEqual(self.text("#frame-name"), "Frame 120 at 0:12.000")
        self.assertRegex(self.text("#view"), r"^0:09\.\d+ to 0:16\.\d+$")
        self.click("#scene-order option[value=time]")
        self.assertEqual(self.texts("#scenes td:nth-child(3)")[:2], ["0–19", "20–39"])

    def test_the_pages_of_a_search_a_ladder_and_a_comparison(self) -> None:
        name = "<i>&film.y4m"
        self.ffmpeg(f"-f lavfi -i testsrc2=size=160x128:rate=25:duration=0.4 {name}")
        encoding = ["-r", name, "--encoder", "libx264", "--target", "psnr_y:36", "--no_cache"]
        found = self.open_page("search", *encoding, "--target", "psnr_cb:30")["search"]
        self.assertEqual((self.find("#subject").text, self.texts("pre"), self.texts("i")), (name, [found["command"]], []))
        self.assertRegex(self.hover("#curves"), r"crf \d+ \d+(\.\d+)? kb/s \d\d\.\d\d")
        first = self.drawing("#curves")
        self.find("#chart option:last-child").click()
        self.assertNotEqual(self.drawing("#curves"), first)

        ladder = self.open_page("ladder", *encoding)["ladder"]
        self.assertEqual(self.texts("#legend > span"), ["160x128", "108x86", "80x64", "convex hull", "rungs"])
        self.assertEqual(len(self.texts("pre")), len(ladder["rungs"]))

        self.ffmpeg(f"-i {name} " + " ".join(f"-crf {20 + 5 * i} {i}.mp4 -q:v {3 + 4 * i} {i}.avi" for i in range(4)))
        encodes = [f"{i}.{extension}" for i in range(4) for extension in ["mp4", "avi"]]
        self.vmaf("-r", name, "-d", *encodes, "-n", "--feature", "psnr", "--summary", "encodes.json")
        answer = self.open_page("compare", "encodes.json", "--anchor", "h264")
        self.assertEqual(self.texts("#legend > span"), ["h264", "mpeg4"])
        self.assertIn(f"{answer['bd_rate']['mpeg4']['psnr_y']:+.2f}%", self.texts("td"))

    def test_one_frame_from_a_pipe_without_a_rate(self) -> None:
        self.write_video("ref.y4m", [100], rate="F0:0")
        self.open_page("-r", "ref.y4m", "-d", "-", "-n", "--feature", "psnr", stdin=header(rate="F0:0") + flat_frame(102))
        self.assertEqual(self.hover("#timeline"), f"frame 0 stdin {psnr(2):.2f}")
        self.assertTrue(self.find("#picture").is_displayed())
        self.assertFalse(self.find("#ladder-card").is_displayed())

    def test_one_bad_frame_in_200000_can_be_found(self) -> None:
        self.write_pair([40 if frame == 123_456 else 1 + frame % 3 for frame in range(200_000)], side=4, rate="F25:1")
        self.open_page(*RUN, "--threads", "0")
        self.assertLess((self.folder / "page.html").stat().st_size, 7_000_000)
        self.assertEqual(self.text("#view"), "0:00.000 to 2:13:19.960")
        self.assertLess(len(self.drawing("#timeline")), 100_000, "the drawing must not grow with the frames")
        self.click("#locate")
        self.type_on("+++++")
        self.assertEqual(self.hover("#timeline"), f"1:22:18.240 · frame 123,456 dis {psnr(40):.2f}")
        self.type_on(".")
        self.assertEqual(self.text("#frame-name"), "Frame 123,457 at 1:22:18.280")
        self.assertEqual(self.texts("#no-pictures code"), ["--show 123457"])


if __name__ == "__main__":
    unittest.main()
