"""--range, --chunk and vmaf merge. tests/chunk takes every metric through them."""

import itertools
import json
import random
import re
import resource
import shutil
import subprocess
import unittest

from support import MODEL, PAIR, SIDE, VMAF, CommandTest, give_up, header

if not shutil.which("ffmpeg"):
    give_up("there is no ffmpeg")

SCORES = ["-m", "path=model.json", "--feature", "motion:motion_five_frame_window=true"]
RUN = [*PAIR, "-m", "path=model.json:psnr.enable_apsnr=true", *SCORES[2:]]
OPEN_GOP = "-c:v libx264 -crf 30 -x264-params open-gop=1:keyint=12:min-keyint=12:bframes=3:b-adapt=0:scenecut=0"


class MergeTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_video("ref.y4m", [50 + frame * frame % 37 for frame in range(12)])
        self.write_video("dis.y4m", [51 + frame * frame % 41 for frame in range(12)])

    def chunk(self, frames: str, *words: str, name: str = "") -> str:
        name = name or f"part{frames}"
        self.assertEqual(self.vmaf(*(words or RUN), "--range", frames, "--chunk", name).stdout, b"")
        return name

    def chunks(self, cuts: list[int], *words: str) -> list[str]:
        parts = [self.chunk(f"{first}:{end}", *words) for first, end in itertools.pairwise(["", *map(str, cuts), ""])]
        return random.Random(1).sample(parts, len(parts))

    def output(self, *words: str) -> bytes:
        return re.sub(rb'(fps|seconds)("?[=:] ?"?)[\d.e-]+', b"", self.vmaf(*words).stdout)

    def test_every_output_equals_a_single_runs(self) -> None:
        member = {"model_dict": {**MODEL["model_dict"], "model_type": "BOOTSTRAP_LIBSVMNUSVR"}}
        (self.folder / "several.json").write_text(json.dumps({"0": MODEL, "1": member, "2": member}))
        run = [*RUN, "-m", "path=several.json:name=several:psnr.enable_apsnr=true", "--backend", "cpu"]
        for more in [[], ["--subsample", "5"], ["--frame_skip_ref", "2", "--frame_skip_dist", "1", "--frame_cnt", "8"]]:
            parts = self.chunks([1, 2, 7], *run, *more)
            for flags in ["-o -", "--json -o - --precision max", "--csv -o -", "--sub -o -", "--jsonl", "--summary -", "--html -"]:
                self.assertEqual(self.output("merge", *parts, *flags.split()), self.output(*run, *more, *flags.split()), flags)
            self.assertEqual(self.vmaf("merge", *parts).stderr, self.vmaf(*run, *more).stderr)

    def test_a_merge_needs_only_its_chunks(self) -> None:
        expected = self.output(*RUN, "-o", "-")
        parts = self.chunks([5])
        for name in ["ref.y4m", "dis.y4m", "model.json"]:
            (self.folder / name).unlink()
        self.assertEqual(self.output("merge", "-o", "-", "--html", "report.html", "--", *parts), expected)
        self.assertIn("below 99", self.refusal("merge", *parts, "--fail_below", "99", status=3))

    def test_a_ladder(self) -> None:
        self.write_video("other.y4m", range(60, 66))  # it ends within the second chunk
        ladder = [*RUN, "-d", "other.y4m"]
        self.vmaf("merge", *self.chunks([4, 9], *ladder), "--csv", "-o", "{name}.csv")
        for name in ["dis", "other"]:
            alone = self.output("-r", "ref.y4m", "-d", f"{name}.y4m", *RUN[4:], "--csv", "-o", "-")
            self.assertEqual((self.folder / f"{name}.csv").read_bytes(), alone)

    def test_open_gops(self) -> None:
        self.ffmpeg(f"-f lavfi -i testsrc2=size=96x64:rate=24000/1001 -frames:v 70 {OPEN_GOP} -crf 10 ref.mp4")
        self.ffmpeg(f"-i ref.mp4 -s 48x32 {OPEN_GOP} dis.mp4")
        self.ffmpeg("-i ref.mp4 -i dis.mp4 -map 0 -c copy ref.mkv -map 1 -c copy dis.mkv")
        for reference, distorted in [("ref.mp4", "dis.mkv"), ("ref.mkv", "dis.mp4")]:
            run = ["-r", reference, "-d", distorted, *SCORES, "--backend", "cpu"]
            # On each side of a key frame, where the frames before it in time come after it in the file.
            parts = self.chunks([5, *range(35, 41), *sorted(random.Random(reference).sample(range(41, 69), 2)), 69], *run)
            for flags in ["-o - --precision max", "--jsonl"]:
                self.assertEqual(self.output("merge", *parts, *flags.split()), self.output(*run, *flags.split()))

    def assert_merge_says_the_same(self, cuts: list[int], *run: str) -> str:
        merged = self.vmaf("merge", *self.chunks(cuts, *run), "--jsonl", "--precision", "max")
        whole = self.vmaf(*run, "--jsonl", "--precision", "max")
        self.assertCountEqual(merged.stdout.splitlines(), whole.stdout.splitlines())  # a ladder's lines interleave
        self.assertCountEqual(merged.stderr.splitlines(), whole.stderr.splitlines())
        return merged.stderr.decode()

    def test_times_as_containers_have_them(self) -> None:
        self.ffmpeg(f"-f lavfi -i testsrc2=size=96x64:rate=30 -frames:v 80 {OPEN_GOP} -crf 10 ref.mp4")
        self.ffmpeg(
            f"-i ref.mp4 -s 48x32 {OPEN_GOP} dis.ts -vf fps=15 {OPEN_GOP} half.mp4"
            f" -vf select=mod(n\\,7) -fps_mode vfr {OPEN_GOP} uneven.mkv"
            f" -vf setpts=PTS+gte(N\\,30)/TB -fps_mode vfr {OPEN_GOP} paused.mkv"
        )
        self.ffmpeg("-ss 0.55 -i ref.mp4 -c copy edited.mp4")
        for videos, remark in [
            ("-r ref.mp4 -d dis.ts -d half.mp4", '"half.mp4" has 15 frames a second'),
            ("-r ref.mp4 -d uneven.mkv", "[rate_converted]"),
            ("-r ref.mp4 -d paused.mkv", "[retimed]"),
            ("-r edited.mp4 -d dis.ts --frame_skip_dist 17", "scaled"),
        ]:
            with self.subTest(videos):
                self.assertIn(remark, self.assert_merge_says_the_same([7, 20, 39], *videos.split(), *SCORES))

    def test_a_shift_is_reported_once(self) -> None:
        frames = [b"FRAME\n" + random.Random(frame).randbytes(SIDE * SIDE * 3 // 2) for frame in range(31)]
        (self.folder / "ref.y4m").write_bytes(header() + b"".join(frames[:-1]))
        (self.folder / "dis.y4m").write_bytes(header() + b"".join(frames[1:]))
        self.assertIn("[frames_left_out]", self.assert_merge_says_the_same([10, 20], *RUN))

    def test_a_range_does_not_excuse_differing_lengths(self) -> None:
        self.ffmpeg("-i dis.y4m -frames:v 8 -c:v ffv1 short.mkv")
        run = ["-r", "ref.y4m", "-d", "short.mkv", *SCORES]
        for frames in ["4:8", "4:100", "4:"]:
            self.assertIn("[too_many_frames_missing]", self.refusal(*run, "--range", frames, "--chunk", "part", status=234))
        self.assert_merge_says_the_same([4], *run, "--shortest")

    def test_a_model_that_converts_colours(self) -> None:
        colours = {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"}
        target = {"bit_depth": 16, "colorspace": colours}
        (self.folder / "model.json").write_text(json.dumps({"model_dict": {**MODEL["model_dict"], "conversion_target": target}}))
        tags = {"range": "limited", "primaries": "bt2020", "trc": "pq", "matrix": "bt2020nc"}
        run = [*RUN, *(f"--color_{tag}_{side}={value}" for tag, value in tags.items() for side in ["ref", "dist"])]
        parts = self.chunks([1, 2, 7], *run)
        for flags in ["--json -o - --precision max", "--html -"]:
            self.assertEqual(self.output("merge", *parts, *flags.split()), self.output(*run, *flags.split()))
        self.chunk("2:7", *run, "--color_range_dist=full")
        self.assertIn("they differ in the colour flags", self.refusal("merge", *parts, status=255))

    def test_refusals_name_the_file(self) -> None:
        start, middle, end = self.chunk("0:4"), self.chunk("4:8"), self.chunk("8:99")
        self.write_video("other.y4m", range(60, 72))
        (self.folder / "half.json").write_text(json.dumps(MODEL).replace("1 1:1", "0.5 1:1"))
        (self.folder / "cut").write_bytes((self.folder / middle).read_bytes()[:-40])
        piped = ["-r", "ref.y4m", "-d", "-", *RUN[4:], "--range", "4:8", "--chunk", "piped"]
        self.vmaf(*piped, stdin=(self.folder / "other.y4m").read_bytes())

        def other(name: str, *words: str) -> list[str]:
            return [start, self.chunk("4:8", *words, name=name), end]

        for parts, message in [
            ([middle, end], 'the range 0:4 is missing, before "part4:8"'),
            ([start, end], 'the range 4:8 is missing, between "part0:4" and "part8:99"'),
            ([start, middle], 'the range 8: is missing: the clip goes on after "part4:8"'),
            ([start, middle, middle, end], '"part4:8" and "part4:8" overlap'),
            ([start, self.chunk("3:8"), end], '"part0:4" and "part3:8" overlap: both have the range 3:4'),
            ([start, "cut", end], '"cut" is damaged'),
            ([start, "ref.y4m", end], '"ref.y4m" is no chunk'),
            ([start, "absent", end], 'cannot open "absent"'),
            ([start, "piped", end], '"piped" does not continue "part0:4"'),
            (other("a", *RUN, "-r", "other.y4m"), '"a" is of another input than "part0:4"'),
            (other("b", "-r", "ref.y4m", "-d", "other.y4m", *RUN[4:]), '"b" is of another input'),
            (other("c", *RUN, "-d", "other.y4m"), '"c" has 2 renditions'),
            (other("d", *RUN, "--subsample", "2"), '"d" was made with other options than "part0:4": they differ in subsample'),
            (other("e", *RUN, "--frame_skip_dist", "1"), "they differ in frame_skip_dist"),
            (other("f", *RUN, "--feature", "motion"), "they differ in metrics"),
            (other("g", *PAIR, "-m", "path=half.json:psnr.enable_apsnr=true", *RUN[6:]), "they differ in models"),
        ]:
            self.assertIn(message, self.refusal("merge", *parts, "-o", "log", status=255))
        self.assertFalse((self.folder / "log").exists())
        self.assertIn("overwrite the input", self.refusal("merge", start, middle, end, "-o", middle, status=255))

    def test_mistakes(self) -> None:
        for words, status, cause in [
            ([*RUN, "--range", "0:4"], 1, "--range needs --chunk"),
            ([*RUN, "--range", "4:4", "--chunk", "part"], 1, "has no frame"),
            ([*RUN, "--range", "0-4", "--chunk", "part"], 1, "must be FIRST:END"),
            ([*RUN, "--range", "0:4294967296", "--chunk", "part"], 1, "must be FIRST:END"),
            ([*RUN, "--chunk", "part", "-o", "log"], 1, "to vmaf merge"),
            ([*RUN, "--chunk", "dis.y4m"], 255, "overwrite the input"),
            ([*RUN, "--chunk", "/dev/null"], 255, "must be a regular file"),
            ([*RUN, "--range", "12:", "--chunk", "part"], 234, "frame 12, where the range starts; leave this range out of the merge [range_after_end]"),
            ([*RUN, "--range", "40:", "--chunk", "part"], 234, "[range_after_end]"),
            (["merge"], 1, "needs chunk files"),
            (["merge", "part", "--subsample", "2"], 1, "--subsample: the chunks settle that"),
        ]:
            self.assertIn(cause, self.refusal(*words, status=status))
        self.assertFalse((self.folder / "part").exists())

    def test_a_failed_write_leaves_the_earlier_chunk(self) -> None:
        earlier = (self.folder / self.chunk("0:4", name="part")).read_bytes()
        run = subprocess.run(
            [VMAF, *RUN, "--chunk", "part"],
            cwd=self.folder,
            capture_output=True,
            check=False,
            restore_signals=False,  # Python ignores SIGXFSZ, so the write fails as on a full disk
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
        self.assertIn(b'cannot write the chunk "part"', run.stderr)
        self.assertEqual((self.folder / "part").read_bytes(), earlier)
        self.assertEqual(list(self.folder.glob(".*")), [])


if __name__ == "__main__":
    unittest.main()
