"""Input past a stated limit is refused by name, in less memory and processor time than scoring it would take."""

import json
import os
import resource
import subprocess
import unittest

from support import MODEL, PAIR, VMAF, CommandTest, flat_frame, header

MEBIBYTE = 2**20
OWN_MODEL = ["-m", "path=model.json"]


class Limits(CommandTest):
    def confined(self, *words, mebibytes=128, stack_mebibytes=8):
        def confine():
            resource.setrlimit(resource.RLIMIT_STACK, (stack_mebibytes * MEBIBYTE,) * 2)
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MEBIBYTE,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

        command = [VMAF, "--backend", "cpu", *words]
        return subprocess.run(command, cwd=self.folder, preexec_fn=confine, capture_output=True, check=False)

    def assert_refused(self, reason, *words):
        run = self.confined("--threads", "0", *words)
        self.assertIn(run.returncode, (1, 234, 255), run.stderr)
        self.assertIn(reason, run.stderr.decode())

    def test_y4m(self):
        for reason, content in (
            ("32768", b"YUV4MPEG2 W32769 H32 F25:1\nFRAME\n"),
            ("32768", b"YUV4MPEG2 W32 H99999999999999999999 F25:1\nFRAME\n"),
            ("32768", b"YUV4MPEG2 W0 H32 F25:1\nFRAME\n"),
            ("32768", b"YUV4MPEG2 W-32 H32 F25:1\nFRAME\n"),
            (str(2**28), b"YUV4MPEG2 W32768 H8193 F25:1\nFRAME\n"),
            ("8 to 16 bits", b"YUV4MPEG2 W32 H32 F25:1 C420p17\nFRAME\n"),
            ("4096", b"YUV4MPEG2 W32 H32 X" + b"x" * MEBIBYTE),
            ("4096", header() + b"FRAME X" + b"x" * MEBIBYTE),
            ("frame 0", b"YUV4MPEG2 W16384 H16384 F25:1\nFRAME\nshort"),
        ):
            with self.subTest(content=content[:50]):
                for name in "ref.y4m", "dis.y4m":
                    (self.folder / name).write_bytes(content)
                self.assert_refused(reason, *PAIR, *OWN_MODEL)

    def test_raw_video(self):
        for reason, width, height in ("32768", 32769, 32), ("32768", 2**32 + 32, 32), (str(2**28), 32768, 32768):
            with self.subTest(width=width):
                size = f"-w {width} -h {height} -p 420 -b 8".split()
                self.assert_refused(reason, "-r", "/dev/zero", "-d", "/dev/zero", *size, *OWN_MODEL)

    def test_models(self):
        self.write_pair([1])
        self.assert_refused("16 MiB", *PAIR, "-m", "path=/dev/zero")
        many_vectors = MODEL["model_dict"]["model"].replace("total_sv 1", "total_sv 2000000000")
        far_index = MODEL["model_dict"]["model"].replace("1 1:1", "1 2000000000:1")
        for reason, text in (
            ("16 MiB", json.dumps(MODEL) + " " * 16 * MEBIBYTE),
            ("64 levels", "[" * 15 * MEBIBYTE),
            ("64 levels", '{"a":' * MEBIBYTE),
            ("total_sv", json.dumps({"model_dict": MODEL["model_dict"] | {"model": many_vectors}})),
            ("2000000000", json.dumps({"model_dict": MODEL["model_dict"] | {"model": far_index}})),
        ):
            with self.subTest(text=text[:20], reason=reason):
                (self.folder / "big.json").write_text(text)
                self.assert_refused(reason, *PAIR, "-m", "path=big.json")

    def test_an_endless_file_is_no_chunk(self):
        run = subprocess.run([VMAF, "merge", "/dev/zero"], capture_output=True, timeout=60, check=False)
        self.assertEqual(run.returncode, 255)
        self.assertIn(b"/dev/zero", run.stderr)

    def test_a_process_that_can_start_no_thread_says_so(self):
        self.write_pair([1])
        run = self.confined(*PAIR, *OWN_MODEL, "--threads", "3", stack_mebibytes=256)  # each thread's stack is as large
        self.assertEqual(run.returncode, 234, run.stderr)
        self.assertIn(b"cannot start a thread", run.stderr)

    def test_any_amount_of_memory_gives_the_log_or_a_reason(self):
        for name, luma in ("ref.y4m", 100), ("dis.y4m", 104):
            (self.folder / name).write_bytes(header(2048) + flat_frame(luma, 2048) * 3)
        words = [*PAIR, *OWN_MODEL, "--threads", "3", "--csv", "-o", "log.csv"]
        self.vmaf(*words)
        files = {path: path.stat().st_size for path in self.folder.iterdir()}
        log = (self.folder / "log.csv").read_bytes()
        statuses = set()
        # With less, the system could not load the program. Its size depends on the back ends that it has.
        least = 24 + os.path.getsize(VMAF) // MEBIBYTE
        for mebibytes in [*range(least, least + 120, 4), 4096]:
            with self.subTest(mebibytes=mebibytes):
                run = self.confined(*words, mebibytes=mebibytes)
                statuses.add(run.returncode)
                self.assertIn(run.returncode, (0, 234, 255), run.stderr)
                if run.returncode != 0:
                    self.assertIn(b"memory", run.stderr)
                self.assertEqual((self.folder / "log.csv").read_bytes(), log)
                self.assertCountEqual(self.folder.iterdir(), files)
        self.assertGreater(statuses, {0})


if __name__ == "__main__":
    unittest.main()
