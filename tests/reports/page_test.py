"""Opens reports in headless Chromium, with no network, and uses their controls."""

import shutil
import unittest
from typing import Any

from support import PAIR, CommandTest, flat_frame, give_up, header, psnr

try:
    from selenium import webdriver  # type: ignore[import-not-found]
except ImportError:
    give_up("there is no Selenium (python3-selenium)")
for tool in ["chromium", "chromedriver", "ffmpeg"]:
    if not shutil.which(tool):
        give_up(f"there is no {tool}")

RUN = [*PAIR, "-m", "path=model.json"]

PIXEL = """const image = document.querySelectorAll('#stills img')[arguments[0]];
return image.decode().then(() => {
  const context = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
  context.drawImage(image, 0, 0);
  return [...context.getImageData(arguments[1], arguments[2], 1, 1).data.slice(0, 3)];
});"""


class PageTest(CommandTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.ignore_local_proxy_environment_variables()
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for flag in ["headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "window-size=1200,1900",
                     "no-proxy-server", "disable-background-networking", "host-resolver-rules=MAP * ~NOTFOUND"]:  # fmt: skip
            options.add_argument(f"--{flag}")
        service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
        cls.browser = cls.enterClassContext(webdriver.Chrome(service=service, options=options))

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])

    def open_report(self, *words: str, status: int = 0, stdin: bytes = b"") -> None:
        self.vmaf(*words, "--html", "report.html", "--summary", "summary.json", status=status, stdin=stdin)
        self.browser.get((self.folder / "report.html").as_uri())
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def find(self, selector: str) -> Any:
        return self.browser.find_element("css selector", selector)

    def texts(self, selector: str) -> list[str]:
        return [node.text for node in self.browser.find_elements("css selector", selector)]

    def point_at(self, selector: str, right_of_centre: int = 0) -> Any:
        actions = webdriver.ActionChains(self.browser, duration=0)
        return actions.move_to_element_with_offset(self.find(selector), right_of_centre, 0)

    def hover(self, selector: str, right_of_centre: int = 0) -> str:
        self.point_at(selector, right_of_centre).perform()
        return " ".join(self.find("#tooltip").text.split())

    def drawing(self, plot: str) -> str:
        return self.browser.execute_script("return arguments[0].toDataURL()", self.find(f"{plot} canvas"))

    def test_each_score_shows_its_own_bad_end_and_its_clips_score(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc2=size=160x96:rate=25:duration=1 ref.y4m -crf 20 high.mp4 -crf 42 low.mp4")
        self.open_report("-r", "ref.y4m", "-d", "high.mp4", "-d", "low.mp4", "-n", "--feature", "butteraugli", "--feature", "cvvdp")
        renditions = self.read_json("summary.json")["renditions"]
        worst = renditions[1]["scores"]["butteraugli_max"]
        self.assertEqual(self.texts("#renditions th")[5:], ["95th percentile", "99th percentile", "Maximum"])
        self.assertEqual(self.texts("#renditions tr:last-child td")[5:], [f"{worst[name]:.2f}" for name in ["p95", "p99", "max"]])
        self.assertEqual((self.find("#worst-title").text, self.texts("#moments b")[0]), ("Worst frames", f"{worst['max']:.2f}"))

        self.find("#score").send_keys("cvvdp")
        self.assertEqual(self.texts("#renditions th")[3], "Clip")
        self.assertEqual(self.texts("#renditions td:nth-child(4)"), [f"{r['aggregates']['cvvdp_clip']:.2f}" for r in renditions])
        self.assertEqual(self.texts("#renditions td:last-child"), 2 * ["standard_4k, 25 fps"])

    def test_controls_of_a_ladder(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc2=size=160x96:rate=25:duration=4 ref.y4m -crf 20 high.mp4 -crf 42 low.mp4")
        self.open_report("-r", "ref.y4m", "-d", "high.mp4", "-d", "low.mp4", "-m", "path=model.json")
        high, low = self.read_json("summary.json")["renditions"]
        self.assertEqual(self.texts("#renditions td:nth-child(4)"), [f"{r['scores']['vmaf']['mean']:.2f}" for r in (high, low)])
        self.assertRegex(self.hover("#ladder", 200), rf"high · \d+ kb/s Mean {high['scores']['vmaf']['mean']:.2f}")
        self.assertRegex(self.hover("#timeline"), r"^0:01.9\d0 · frame 4\d high [\d.]+ low [\d.]+$")

        whole = "0:00.000 to 0:03.960"
        self.assertEqual(self.find("#view").text, whole)
        self.find("#zoom-in").click()
        self.assertEqual(self.find("#view").text, "0:00.990 to 0:02.970")
        self.find("#timeline").send_keys(webdriver.Keys.ARROW_RIGHT)
        self.assertEqual(self.find("#view").text, "0:01.386 to 0:03.366")
        self.find("#zoom-out").click()
        self.assertEqual(self.find("#view").text, whole)
        self.point_at("#timeline", 50).click_and_hold().move_by_offset(200, 0).release().perform()
        self.assertRegex(self.find("#view").text, r"0:02\.[01]\d+ to 0:02\.[89]")
        self.find("#zoom-reset").click()
        self.assertEqual(self.find("#view").text, whole)

        for control, plots in [
            ("#cumulative", ["#distribution"]),
            ("#renditions input", ["#timeline", "#ladder", "#distribution"]),
            ("#score option:last-child", ["#timeline", "#ladder", "#distribution"]),
        ]:
            before = {plot: self.drawing(plot) for plot in plots}
            self.find(control).click()
            for plot in plots:
                self.assertNotEqual(self.drawing(plot), before[plot], f"{control} leaves {plot} as it was")
        self.assertRegex(self.hover("#distribution", self.find("#distribution").size["width"] // 2 - 5), r"^Frames below [\d.]+ low 100.0%$")
        self.assertEqual(self.texts("#renditions td:nth-child(4)")[1], f"{low['scores']['psnr_cr']['mean']:.2f}")

        self.assertIn(f"low · frame {low['worst'][0]['frame']}", self.texts("figcaption"))
        self.find("#worst-rendition option").click()
        self.find("#moments button:last-child").click()
        self.assertIn(f"high · frame {high['worst'][-1]['frame']}", self.texts("figcaption"))
        self.find("#locate").click()
        self.assertNotEqual(self.find("#view").text, whole)

        self.find("#renditions tr:last-child input").click()  # nothing is left to draw
        self.assertEqual([self.hover(plot) for plot in ["#timeline", "#ladder", "#distribution"]], ["", "", ""])

    def test_stills_show_the_worst_frame_where_it_differs(self) -> None:
        side = 480
        red = flat_frame(81, side, blue=90, red=240)  # in BT.601
        spoilt = bytearray(red)
        for y in range(side - 10, side):
            spoilt[6 + y * side + side - 10 : 6 + (y + 1) * side] = bytes([235]) * 10
        (self.folder / "ref.y4m").write_bytes(header(side) + flat_frame(50, side) + red + flat_frame(50, side))
        (self.folder / "dis.y4m").write_bytes(header(side) + flat_frame(51, side) + spoilt + flat_frame(51, side))
        self.open_report(*RUN)
        for image, x, y, expected in [(0, 9, 9, (254, 0, 0)), (2, 287, 167, (254, 0, 0)), (3, 287, 167, (255, 179, 178))]:
            for found, wanted in zip(self.browser.execute_script(PIXEL, image, x, y), expected, strict=True):
                self.assertAlmostEqual(found, wanted, delta=2)

    def test_findings_have_a_table_and_stills_are_of_the_pairs_that_were_scored(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc2=96x64:r=10,scroll=h=0.02 -frames:v 30 ref.y4m")
        self.ffmpeg("-i ref.y4m -vf tpad=start=12:color=red,gblur=sigma=1 <b>.y4m")
        self.open_report("-r", "ref.y4m", "-d", "<b>.y4m", "-m", "path=model.json")
        self.assertEqual(self.texts("#findings td")[:4], ["<b>", "frames left out", "distorted 0–11", "0.000 s"])
        for ours, theirs in zip(*(self.browser.execute_script(PIXEL, still, 70, 50) for still in [0, 1])):
            self.assertAlmostEqual(ours, theirs, delta=90)
        self.assertRegex(self.on_terminal("-r", "ref.y4m", "-d", "<b>.y4m", "-m", "path=model.json"), r"<b> +frames_left_out +1 +12 +0:00.000")

    def test_names_stay_text(self) -> None:
        name = "<img src=x onerror=console.error(1)> &amp; {bulk} <!--<script>"
        self.write_pair([1, 2, 3])
        self.write_video(f"{name}.y4m", [100] * 4)
        model = "</script><i>__proto__"
        words = ["-r", f"{name}.y4m", "-d", "dis.y4m", "-d", f"{name}.y4m", "-m", f"path=model.json:name={model}"]
        self.open_report(*words, "--fail_below", "50", status=3)
        self.assertEqual(self.find("h1").text, f"{name}.y4m")
        self.assertEqual(self.texts("#renditions .name"), ["dis", name])
        self.assertEqual(self.texts("#renditions td:last-child"), [f"{model} mean below 50", "passed"])
        self.assertEqual(self.texts("#score option")[0], model)
        self.assertIn(name, self.find("#warnings").text)
        self.assertIn(name, self.hover("#timeline"))
        self.assertEqual(self.texts("i, img[src=x]"), [])

    def open_page(self, *words: str) -> None:
        self.vmaf(*words, "--html", "page.html", "--summary", "answer.json")
        self.browser.get((self.folder / "page.html").as_uri())
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def test_the_pages_of_a_search_a_ladder_and_a_comparison(self) -> None:
        name = "<i>&film.y4m"
        self.ffmpeg(f"-f lavfi -i testsrc2=size=160x128:rate=25:duration=0.4 {name}")
        encoding = ["-r", name, "--encoder", "libx264", "--target", "psnr_y:36", "--no_cache"]
        self.open_page("search", *encoding, "--target", "psnr_cb:30")
        found = self.read_json("answer.json")["search"]
        self.assertEqual((self.find("#subject").text, self.texts("pre"), self.texts("i")), (name, [found["command"]], []))
        self.assertRegex(self.hover("#curves"), r"crf \d+ \d+(\.\d+)? kb/s \d\d\.\d\d")
        first = self.drawing("#curves")
        self.find("#chart option:last-child").click()
        self.assertNotEqual(self.drawing("#curves"), first)

        self.open_page("ladder", *encoding)
        self.assertEqual(self.texts("#legend > span"), ["160x128", "108x86", "80x64", "convex hull", "rungs"])
        self.assertEqual(len(self.texts("pre")), len(self.read_json("answer.json")["ladder"]["rungs"]))

        self.ffmpeg(f"-i {name} " + " ".join(f"-crf {20 + 5 * i} {i}.mp4 -q:v {3 + 4 * i} {i}.avi" for i in range(4)))
        encodes = [f"{i}.{extension}" for i in range(4) for extension in ["mp4", "avi"]]
        self.vmaf("-r", name, "-d", *encodes, "-n", "--feature", "psnr", "--summary", "summary.json")
        self.open_page("compare", "summary.json", "--anchor", "h264")
        self.assertEqual(self.texts("#legend > span"), ["h264", "mpeg4"])
        self.assertIn(f"{self.read_json('answer.json')['bd_rate']['mpeg4']['psnr_y']:+.2f}%", self.texts("td"))

    def test_one_frame_from_a_pipe_without_a_rate(self) -> None:
        self.write_video("ref.y4m", [100], rate="F0:0")
        self.open_report("-r", "ref.y4m", "-d", "-", "-n", "--feature", "psnr", stdin=header(rate="F0:0") + flat_frame(102))
        self.assertEqual(self.hover("#timeline"), f"frame 0 stdin {psnr(2):.2f}")
        self.assertIn("no pictures", self.find("#stills").text)
        self.assertFalse(self.find("#ladder-card").is_displayed())

    def test_one_bad_frame_in_200000_can_be_found(self) -> None:
        self.write_pair([40 if frame == 123_456 else 1 + frame % 3 for frame in range(200_000)], side=4, rate="F25:1")
        self.open_report(*RUN, "--threads", "0")
        self.assertLess((self.folder / "report.html").stat().st_size, 7_000_000)
        self.assertEqual(self.find("#view").text, "0:00.000 to 2:13:19.960")
        self.find("#locate").click()
        for _ in range(5):
            self.find("#zoom-in").click()
        self.assertEqual(self.hover("#timeline"), f"1:22:18.240 · frame 123,456 dis {psnr(40):.2f}")


if __name__ == "__main__":
    unittest.main()
