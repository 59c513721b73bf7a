"""Uses an unpacked archive and an installed wheel on the system that they are for: package_test.py PACKAGE CLIPS

make_clips.sh makes the clips. Install the wheel with `pip install --target FOLDER`, and name that in PYTHONPATH.
"""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import lockstep_vmaf
import numpy as np

PACKAGE, CLIPS = (Path(folder).resolve() for folder in sys.argv[1:3])
WINDOWS = os.name == "nt"
ENCODES = ["h264.mp4", "hevc.ts", "av1.mkv", "prores.mov", "vp9.webm"]
REFERENCE = CLIPS / "reference.y4m"
DISTORTED = CLIPS / "h264.y4m"
WIDTH, HEIGHT, FRAMES = 322, 180, 20
# No single code page of Windows has all of these.
UNICODE = "vidéo 映像 видео 🎞"
LOG = ["--json", "--precision", "max", "-o"]


def vmaf(*arguments, program=PACKAGE / "bin" / "vmaf", **streams):
    if "input" not in streams:
        streams.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([program, *arguments], capture_output=True, timeout=120, check=False, **streams)


def scores_in(log):
    return [frame["metrics"]["vmaf"] for frame in json.loads(log)["frames"]]


def scores(reference, distorted, *arguments, **settings):
    done = vmaf("-r", reference, "-d", distorted, *arguments, *LOG, "-", **settings)
    assert done.returncode == 0, done.stderr
    return scores_in(done.stdout)


def luma_of(y4m):
    frames = y4m.read_bytes().split(b"\n", 1)[1]
    records = np.frombuffer(frames, np.uint8).reshape(FRAMES, -1)
    return records[:, len(b"FRAME\n") :][:, : WIDTH * HEIGHT].reshape(FRAMES, HEIGHT, WIDTH)


class InAFolder(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.expected = scores(REFERENCE, DISTORTED)
        assert len(cls.expected) == FRAMES and 50 < min(cls.expected) < 99, cls.expected

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=UNICODE)))


class Command(InAFolder):
    def test_each_codec_scores_as_its_decoded_pictures(self):
        for name in ENCODES:
            with self.subTest(name):
                encode = CLIPS / name
                self.assertEqual(scores(REFERENCE, encode), scores(REFERENCE, encode.with_suffix(".y4m")))

    def test_a_sequence_of_png_files(self):
        self.assertGreater(min(scores(REFERENCE, CLIPS / "image_%d.png", "--frame_cnt", "3")), 90)

    def test_unicode_names(self):
        reference = shutil.copy(REFERENCE, self.folder / f"{UNICODE}.y4m")
        encode = shutil.copy(CLIPS / "h264.mp4", self.folder / f"{UNICODE}.mp4")
        log, summary = (self.folder / f"{UNICODE} {name}.json" for name in ("log", "summary"))
        done = vmaf("-r", reference, "-d", encode, *LOG, log, "--summary", summary)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(scores_in(log.read_bytes()), self.expected)
        self.assertIn(UNICODE, str(json.loads(summary.read_bytes())))

    def test_a_missing_file_is_named(self):
        message = vmaf("-r", REFERENCE, "-d", self.folder / "absent.mp4").stderr.decode()
        self.assertIn(UNICODE, message)
        self.assertIn("No such file", message)

    def test_standard_input_carries_every_byte(self):
        video = DISTORTED.read_bytes()
        self.assertTrue(b"\x1a" in video and b"\r" in video, "Windows' text mode would not change this clip")
        self.assertEqual(scores(REFERENCE, "-", input=video), self.expected)
        self.assertEqual(scores(REFERENCE, "-", input=(CLIPS / "hevc.ts").read_bytes()), scores(REFERENCE, CLIPS / "hevc.ts"))
        with DISTORTED.open("rb") as file:
            self.assertEqual(scores(REFERENCE, "-", stdin=file), self.expected)

    def test_logs_have_the_same_line_ends_everywhere(self):
        log = self.folder / "log.csv"
        vmaf("-r", REFERENCE, "-d", DISTORTED, "-o", log)
        self.assertEqual(log.read_bytes().count(b"\n"), FRAMES + 1)
        self.assertNotIn(b"\r", log.read_bytes())
        self.assertEqual(vmaf("-r", REFERENCE, "-d", DISTORTED, "--csv", "-o", "-").stdout, log.read_bytes())

    def test_a_log_is_replaced_whole_or_not_at_all(self):
        log, cut = self.folder / "log.json", self.folder / "cut.y4m"
        log.write_text("earlier")
        cut.write_bytes(DISTORTED.read_bytes()[:-1000])
        self.assertNotEqual(vmaf("-r", REFERENCE, "-d", cut, *LOG, log).returncode, 0)
        self.assertEqual(log.read_text(), "earlier")
        self.assertEqual(vmaf("-r", REFERENCE, "-d", DISTORTED, *LOG, log).returncode, 0)
        self.assertEqual(scores_in(log.read_bytes()), self.expected)
        self.assertCountEqual(self.folder.iterdir(), [log, cut])

    def test_a_log_keeps_its_other_names(self):
        log, other = self.folder / "log.json", self.folder / "other.json"
        log.write_text("earlier")
        os.link(log, other)
        self.assertEqual(vmaf("-r", REFERENCE, "-d", DISTORTED, *LOG, log).returncode, 0)
        self.assertEqual(scores_in(other.read_bytes()), self.expected)

    def test_an_input_is_not_overwritten(self):
        video = shutil.copy(DISTORTED, self.folder / "video.y4m")
        done = vmaf("-r", REFERENCE, "-d", video, "-o", self.folder / ("VIDEO.Y4M" if WINDOWS else "video.y4m"))
        self.assertIn(b"[would_overwrite]", done.stderr)
        self.assertEqual(video.read_bytes(), DISTORTED.read_bytes())

    def test_outputs_may_go_to_the_null_device(self):
        done = vmaf("-r", REFERENCE, "-d", DISTORTED, "-o", os.devnull, "--summary", os.devnull)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_chunks_merge(self):
        parts = [self.folder / f"{index}.chunk" for index in range(2)]
        for frames, part in zip(("0:8", "8:"), parts, strict=True):
            done = vmaf("-r", REFERENCE, "-d", CLIPS / "h264.mp4", "--range", frames, "--chunk", part)
            self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(scores_in(vmaf("merge", *parts, *LOG, "-").stdout), self.expected)

    def test_a_playlist_stays_in_its_folder(self):
        shutil.copy(CLIPS / "hevc.ts", self.folder / f"{UNICODE}.ts")
        (self.folder / "inner").mkdir()
        template = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:0.8,\n{}.ts\n#EXT-X-ENDLIST\n"
        beside, below = self.folder / "a.m3u8", self.folder / "inner" / "a.m3u8"
        beside.write_text(template.format(UNICODE), encoding="utf-8")
        below.write_text(template.format(f"..\\{UNICODE}"), encoding="utf-8")
        self.assertEqual(scores(REFERENCE, beside), scores(REFERENCE, CLIPS / "hevc.ts"))
        self.assertIn(b"--playlist_root", vmaf("-r", REFERENCE, "-d", below).stderr)

    def test_heat_maps(self):
        maps = self.folder / "maps"
        done = vmaf("-r", REFERENCE, "-d", DISTORTED, "-n", "--feature", "cambi=heatmaps_path=maps", cwd=self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(max(file.stat().st_size for file in maps.iterdir()), FRAMES * WIDTH * HEIGHT * 2)


@unittest.skipUnless(WINDOWS, "only Windows has these")
class CommandOnWindows(InAFolder):
    def test_patterns_are_expanded(self):
        for name in ("one", "two"):
            shutil.copy(DISTORTED, self.folder / f"{name}.y4m")
        done = vmaf("-r", REFERENCE, "-d", "*.y4m", *LOG, "{name}.json", cwd=self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        for name in ("one", "two"):
            self.assertEqual(scores_in((self.folder / f"{name}.json").read_bytes()), self.expected)

    def test_a_log_that_is_open_elsewhere_is_refused(self):
        import _winapi as windows

        log = self.folder / "log.csv"
        log.write_text("earlier")
        # A spreadsheet holds its file so: others may only read it.
        held = windows.CreateFile(str(log), windows.GENERIC_READ, 1, 0, windows.OPEN_EXISTING, 0, 0)
        done = vmaf("-r", REFERENCE, "-d", DISTORTED, "-o", log)
        windows.CloseHandle(held)
        self.assertIn(b"log.csv", done.stderr)
        self.assertEqual((done.returncode, log.read_text()), (255, "earlier"))

    def test_one_writer_may_fill_two_named_pipes_in_turn(self):
        import _winapi as windows

        names = [rf"\\.\pipe\vmaf-{os.getpid()}-{side}" for side in ("reference", "distorted")]
        pipes = [windows.CreateNamedPipe(name, windows.PIPE_ACCESS_DUPLEX, 0, 1, 4096, 4096, 0, 0) for name in names]

        def write():
            for pipe, video in zip(pipes, (REFERENCE, DISTORTED), strict=True):
                ctypes.windll.kernel32.ConnectNamedPipe(ctypes.c_void_p(pipe), None)
                windows.WriteFile(pipe, b"")  # That is not yet the end.
                windows.WriteFile(pipe, video.read_bytes())
                windows.CloseHandle(pipe)

        threading.Thread(target=write, daemon=True).start()
        # A search for GPUs would make Wine start a desktop, which keeps our pipes open.
        self.assertEqual(scores(*names, "--backend", "cpu"), self.expected)


class Library(InAFolder):
    def test_it_loads_a_model_by_a_unicode_path(self):
        library = ctypes.CDLL(str(PACKAGE / ("bin/libvmaf.dll" if WINDOWS else "lib/libvmaf.so.3")))
        self.assertFalse(hasattr(library, "zimg_get_last_error"), "the library exports more than its own functions")
        path = shutil.copy(CLIPS / "vmaf_estimate.json", self.folder / f"{UNICODE}.json")
        model, settings = ctypes.c_void_p(), (ctypes.c_uint64 * 2)()
        self.assertEqual(library.vmaf_model_load_from_path(ctypes.byref(model), settings, str(path).encode()), 0)
        self.assertTrue(model)
        library.vmaf_model_destroy(model)

    def test_the_licences_are_there(self):
        licences = PACKAGE / "share/doc/lockstep/licences"
        self.assertIn("LESSER", (licences / "ffmpeg/COPYING.LGPLv2.1").read_text())
        self.assertLessEqual({"THIRD-PARTY.md", "dav1d", "highway", "pcre2", "zimg", "zlib"}, set(os.listdir(licences)))


class Wheel(InAFolder):
    def test_arrays(self):
        result = lockstep_vmaf.score(luma_of(REFERENCE), luma_of(DISTORTED))
        self.assertEqual(list(result.frames["vmaf"]), self.expected)

    def test_files(self):
        for name in ENCODES:
            with self.subTest(name):
                encode = shutil.copy(CLIPS / name, self.folder / f"{UNICODE} {name}")
                self.assertEqual(list(lockstep_vmaf.score(REFERENCE, encode).frames["vmaf"]), scores(REFERENCE, encode))

    def test_an_error_names_the_file(self):
        with self.assertRaisesRegex(lockstep_vmaf.Error, UNICODE):
            lockstep_vmaf.score(REFERENCE, self.folder / "absent.mp4")

    def test_it_brings_the_command(self):
        program = Path(lockstep_vmaf.__file__).parents[1] / "bin" / "vmaf"
        self.assertEqual(scores(REFERENCE, CLIPS / "h264.mp4", program=program), self.expected)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
