"""Plants faults in clips, and finds them with the report's heat maps, findings and viewer."""

import re
import unittest

from page_support import PSNR_MODEL, RUN, Keys, PageCase
from support import PAIR, flat_frame, header

# Places are shares of the stage's width and height. With the whole frame in view, they are the frame's too.
PIXELS = """const canvas = document.getElementById('picture');
const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', {willReadFrequently: true});
copy.drawImage(canvas, 0, 0);
return arguments[0].map(([x, y]) => [...copy.getImageData(x * canvas.width, y * canvas.height, 1, 1).data.slice(0, 3)]);"""

NEXT_FLICKER = """const name = document.getElementById('first-name');
const before = name.textContent;
new MutationObserver(() => name.textContent !== before && arguments[0]()).observe(name, {childList: true});"""

LEFT, RIGHT = (0.25, 0.6), (0.75, 0.6)


def grey_of(luma: int) -> int:
    return round((luma - 16) * 255 / 219)


class PicturesTest(PageCase):
    def pixels(self, *places: tuple[float, float]) -> list[list[int]]:
        return self.browser.execute_script(PIXELS, places)

    def assert_near(self, found: list[int], wanted: list[int], delta: int = 2) -> None:
        self.assertTrue(all(abs(a - b) <= delta for a, b in zip(found, wanted, strict=True)), f"{found} is not {wanted}")

    def assert_lumas(self, left: int, right: int) -> None:
        self.assert_near([green for _, green, _ in self.pixels(LEFT, RIGHT)], [grey_of(left), grey_of(right)])

    def assert_fault(self, words: str, planted: tuple[int, int, int, int], size: tuple[int, int]) -> None:
        """The open map's sentence must name the fault and give its place, and its colours must lie there and not opposite."""
        sentence = self.text("#maps [aria-pressed=true] .fault")
        match = re.fullmatch(rf"{words}, in (\d+)×(\d+) pixels at (\d+), (\d+)\.", sentence)
        assert match, sentence
        width, height, x, y = map(int, match.groups())
        left, top, across, down = planted
        overlap = max(min(x + width, left + across) - max(x, left), 0) * max(min(y + height, top + down) - max(y, top), 0)
        self.assertGreater(overlap / (width * height + across * down - overlap), 0.5, sentence)

        inside = [((left + across * i / 8) / size[0], (top + down / 2) / size[1]) for i in range(2, 7)]
        self.assertGreater(max(max(pixel) - min(pixel) for pixel in self.pixels(*inside)), 30)
        self.assertLess(max(max(pixel) - min(pixel) for pixel in self.pixels(*[(1 - x, y) for x, y in inside])), 3)
        self.assertIn(self.text("#maps [aria-pressed=true] b"), self.text("#scale"))

    def test_a_blur_a_banded_gradient_and_a_freeze_are_named_and_located(self) -> None:
        size, blur, gradient = (480, 288), (32, 16, 128, 80), (288, 176, 192, 112)
        texture = "color=gray:480x288:r=10:d=5,noise=c0s=100,gblur=sigma=1.2,scroll=h=0.004"
        ramp = "color=gray:192x112:r=10:d=0.1,geq=cb=128:cr=128:lum=40+X/12"
        self.ffmpeg(f"-f lavfi -i {texture} -f lavfi -i {ramp}+4*random(0)-2 -filter_complex overlay=288:176 ref.y4m")
        faults = [
            "[0]split=3[whole][part][still]",
            "[part]crop=128:80:32:16,gblur=sigma=4[blurred]",
            r"[whole][blurred]overlay=32:16:enable=between(n\,5\,7)[soft]",
            r"[soft][1]overlay=288:176:enable=between(n\,20\,22)[banded]",
            "[banded][still]freezeframes=first=35:last=40:replace=34",
        ]
        self.ffmpeg(f"-i ref.y4m -f lavfi -i {ramp} -filter_complex {';'.join(faults)} dis.y4m")
        self.open_page(*PAIR, "-m", "version=vmaf_estimate", "--feature", "cambi", "--show", "21")

        self.assertEqual(self.texts("#findings li"), ["Freeze. The picture stands still for 6 frames (35–40, from 0:03.500)."])
        self.assertEqual(self.texts("#timeline .finding-title"), ["Freeze"])
        mark = self.find("#timeline .finding-mark").rect
        chart = self.find("#timeline").rect
        for x, frame in [(mark["x"] + 3, 35), (mark["x"] + mark["width"] - 3, 40)]:
            self.assertIn(f"frame {frame} ", self.hover("#timeline", round(x - chart["x"] - chart["width"] / 2)))
        self.press("#findings button", Keys.ENTER)
        self.assertRegex(self.text("#view"), r"^0:02\.\d+ to 0:04\.\d+$")
        self.assertRegex(self.text("#frame-name"), r"^Frame (3[5-9]|40) ")
        self.assertIn("freeze", self.text(".frames [aria-pressed=true]"))
        self.assertTrue(self.find("#picture").is_displayed())

        self.press("#moments :is([value='5'], [value='6'], [value='7'])", Keys.ENTER)
        self.assert_fault("Detail is lost mostly at the top left", blur, size)
        points = [float(text.replace("−", "-")) for text in self.texts("#costs b")]
        score, perfect = map(float, re.findall(r"\d+\.\d\d\b", self.text("#costs-total"))[-2:])
        self.assertEqual(f"{score:.2f}", self.text("#moments [aria-pressed=true] b"))
        self.assertAlmostEqual(perfect + sum(points), score, delta=0.3)
        self.assertRegex(self.texts("#costs li")[0], "detail|information")
        self.press("#maps [value=lost_information]", Keys.SPACE)
        self.assert_fault("Information is lost mostly at the top left", blur, size)

        self.click("#score option[value=cambi]")
        self.assertRegex(self.text("#frame-name"), r"^Frame 2[012] ")
        self.press(".frames [value='21']", Keys.ENTER)
        self.assertIn("asked for", self.text(".frames [aria-pressed=true]"))
        self.assert_fault("Banding shows mostly at the bottom right", gradient, size)

    def test_wipe_flicker_and_side_by_side_show_the_pictures_that_they_name(self) -> None:
        reference, near, far = 100, 130, 160
        for name, luma in [("ref", reference), ("near", near), ("far", far)]:
            self.write_video(f"{name}.y4m", [luma])
        self.open_page("-r", "ref.y4m", "-d", "near.y4m", "-d", "far.y4m", *PSNR_MODEL)
        self.click("#mode-wipe")
        self.assertEqual(self.texts("#stage .caption"), ["Reference", "far"])
        self.assert_lumas(reference, far)
        self.press("#wipe", Keys.END)
        self.assert_lumas(reference, reference)
        self.point_at("#stage").click_and_hold().move_by_offset(-self.find("#stage").size["width"] // 3, 0).release().perform()
        self.assert_lumas(far, far)

        self.click("#mode-side")
        self.assert_lumas(reference, far)
        self.click("#first-picture option:last-child")
        self.assertEqual(self.texts("#stage .caption"), ["near", "far"])
        self.assert_lumas(near, far)
        self.click("#second-picture option")
        self.assertEqual(self.texts("#stage .caption"), ["Reference", "near"])
        self.assert_lumas(reference, near)

        self.click("#mode-flicker")
        self.browser.execute_async_script(NEXT_FLICKER)
        self.click("#flicker-play")
        seen = []
        for _ in range(2):
            self.press("#stage", "f")
            seen.append(self.text("#first-name"))
            luma = {"Reference": reference, "near": near}[seen[-1]]
            self.assert_lumas(luma, luma)
        self.assertCountEqual(seen, ["Reference", "near"])
        self.assertNotIn("tone-mapped", self.text("#fidelity"))

        self.emulate_media("prefers-reduced-motion", "reduce")
        self.browser.refresh()
        self.click("#mode-flicker")
        self.assertEqual(self.text("#flicker-play"), "Play")

    def test_zoom_shows_the_exact_pixels_where_the_worst_frame_differs(self) -> None:
        side, lumas = 960, [150, 97, 222, 110, 88, 201, 133, 176, 81, 235]  # JPEG cannot keep so irregular a patch.
        red = flat_frame(81, side, blue=90, red=240)  # in BT.601
        spoilt = bytearray(red)
        for y in range(side - len(lumas), side):
            end = len(b"FRAME\n") + (y + 1) * side
            turn = (side - 1 - y) * 3 % len(lumas)
            spoilt[end - len(lumas) : end] = bytes(lumas[turn:] + lumas[:turn])
        (self.folder / "ref.y4m").write_bytes(header(side) + flat_frame(50, side) + red + flat_frame(50, side))
        (self.folder / "dis.y4m").write_bytes(header(side) + flat_frame(50, side) + spoilt + flat_frame(50, side))
        self.open_page(*RUN, "--color_matrix_ref", "bt470bg", "--color_matrix_dist", "bt470bg")
        self.click("#mode-wipe")
        self.assertRegex(self.text("#fidelity"), r"^Pixels inside the dashed box are exact.*The rest is JPEG")
        self.press("#stage", "++++++")
        self.assertEqual(self.text("#magnification"), "3200%")
        self.assertRegex(self.text("#fidelity"), r"^All in view is JPEG")

        self.type_on(Keys.ESCAPE, "w", "+++++", 30 * (Keys.ARROW_RIGHT + Keys.ARROW_DOWN))
        self.assertEqual(self.text("#fidelity"), "All pixels in view are exact.")
        width = self.find("#picture").get_property("width")
        plain, bright = [254, 0, 0], [255, 179, 178]
        # The frame's last pixel is 32 wide, and its neighbour starts without a blend.
        for found, wanted in zip(self.pixels(*[(1 - (back - 0.5) / width, 0.99) for back in [1, 32, 33]]), [bright, bright, plain]):
            self.assert_near(found, wanted)
        last_row = self.pixels(*[(1 - (32 * back - 16) / width, 0.99) for back in range(len(lumas), 0, -1)])
        self.assert_near([green for _, green, _ in last_row], [grey_of(luma) - grey_of(81) for luma in lumas], delta=1)
        self.point_at("#stage", -100).click_and_hold().move_by_offset(32, 0).release().perform()
        self.assert_near(self.pixels((1 - 16 / width, 0.99))[0], plain)

    def test_pictures_are_of_the_pairs_that_were_scored(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc2=96x64:r=10,scroll=h=0.02 -frames:v 30 ref.y4m")
        self.ffmpeg("-i ref.y4m -vf tpad=start=12:color=red,gblur=sigma=1 <b>.y4m")
        words = ["-r", "ref.y4m", "-d", "<b>.y4m", *PSNR_MODEL]
        self.open_page(*words)
        self.assertRegex(self.text("#findings"), r"^Extra frames\. The video has 12 frames \(0–11, from 0:00\.000\) that the reference lacks\.")
        self.assertEqual(len(self.find_all("#timeline .finding-mark")), 1)
        self.click("#mode-side")
        for x in [0.1, 0.25, 0.4]:
            self.assert_near(*self.pixels((x, 0.9), (x + 0.5, 0.9)), delta=90)
        self.assertRegex(self.on_terminal(*words), r"<b> +frames_left_out +1 +12 +0:00.000")

    def test_a_page_without_pictures_says_why(self) -> None:
        self.write_pair([1, 2])
        self.vmaf(*RUN, "--range", "0:", "--chunk", "all.chunk")
        (self.folder / "dis.y4m").unlink()
        self.open_page("merge", "all.chunk")
        self.assertIn("no pictures", self.text("#no-pictures"))
        self.assertEqual((self.texts("#viewer, #no-pictures code"), self.text("#frame-name")), ([], "Frame 1 at 0:00.100"))

    def test_a_tone_mapped_frame_says_so(self) -> None:
        tags = "-pix_fmt yuv420p10le -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc -c:v ffv1"
        self.ffmpeg(f"-f lavfi -i testsrc2=96x64:d=0.1 {tags} ref.mkv -vf gblur {tags} dis.mkv")
        self.open_page("-r", "ref.mkv", "-d", "dis.mkv", "-n", "--feature", "psnr")
        self.assertIn("tone-mapped", self.text("#fidelity"))


if __name__ == "__main__":
    unittest.main()
