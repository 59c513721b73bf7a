"""What the owners of old or faulty NVIDIA GPUs see, from the command and the C API, with stand-ins for the drivers."""

import os
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from support import PAIR, VMAF, CommandTest, give_up, psnr

STANDINS = Path(os.environ["STANDINS"])
INTEGRATED, DISCRETE, SOFTWARE = "1", "2", "4"  # These are values of VkPhysicalDeviceType.
FLAGS = ["-m", "path=model.json", "--no_sycl", "--no_hip", "--summary", "summary.json"]

PASCAL = {"STANDIN_CUDA_CAPABILITY": "61"}
SUPPORTED = {"STANDIN_CUDA_CAPABILITY": os.environ["BUILT_CAPABILITY"]}


def computer(vulkan: str, variables: dict[str, str]):
    path = os.pathsep.join(filter(None, [str(STANDINS), os.environ.get("LD_LIBRARY_PATH")]))
    return mock.patch.dict(os.environ, variables, LD_LIBRARY_PATH=path, STANDIN_VULKAN_TYPE=vulkan)


class Fallback(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_pair([3, 3])

    def pipe(self, name: str) -> int:
        """The videos are small enough for a pipe's buffer."""
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        with open(writer, "wb") as stream:
            stream.write((self.folder / name).read_bytes())
        return reader

    def score(self, *words: str) -> tuple[set[str], list[dict]]:
        """The back ends that scored, and the messages. Pipes have no known length, so they are worth a GPU."""
        pipes = [self.pipe("ref.y4m"), self.pipe("dis.y4m")]
        line = [VMAF, "-r", f"/dev/fd/{pipes[0]}", "-d", f"/dev/fd/{pipes[1]}", *FLAGS, *words]
        run = subprocess.run(line, cwd=self.folder, pass_fds=pipes, capture_output=True, check=False)
        self.assertEqual(run.returncode, 0, run.stderr)
        summary = self.read_json("summary.json")
        (rendition,) = summary["renditions"]
        self.assertAlmostEqual(rendition["scores"]["vmaf"]["mean"], psnr(3), places=4)
        return {device["backend"] for device in summary["devices"]}, rendition["diagnostics"]

    def test_an_old_gpu_goes_to_vulkan_with_a_note(self) -> None:
        for words in [["--strict"], ["--device", "0"], ["--device", "all"]]:
            with self.subTest(words), computer(DISCRETE, PASCAL):
                backends, (note,) = self.score(*words)
                self.assertEqual((backends, note["severity"], note["code"]), ({"vulkan"}, "note", "device_unsupported"))
                self.assertRegex(note["message"], r"so vulkan .* is used: .* capability 6\.1.* 7\.5 or later$")

    def test_a_gpu_that_scores_wrongly_goes_to_vulkan_with_a_warning(self) -> None:
        for words in [[], ["--device", "all"]]:
            with self.subTest(words), computer(DISCRETE, SUPPORTED):
                backends, (warning,) = self.score(*words)
                self.assertEqual((backends, warning["code"]), ({"vulkan"}, "self_check_failed"))
                self.assertRegex(warning["message"], "so vulkan .* is used: .*Please report")

    def test_an_old_driver_or_a_refused_module_is_no_fault(self) -> None:
        for variables in [{"STANDIN_CUDA_VERSION": "11040"}, {"STANDIN_CUDA_LOAD_RESULT": "209"}]:
            with self.subTest(variables), computer(DISCRETE, SUPPORTED | variables):
                backends, (note,) = self.score()
                self.assertEqual((backends, note["code"]), ({"vulkan"}, "device_unsupported"))
                self.assertRegex(note["message"], r"needs .*driver .*CUDA 1\d\.\d")
                self.assertNotIn("report", note["message"])

    def test_software_is_never_the_fallback(self) -> None:
        with computer(SOFTWARE, PASCAL):
            backends, (note,) = self.score()
            self.assertEqual((backends, note["fields"]["instead"]), ({"cpu"}, "the CPU"))
            self.assertRegex(self.refusal(*PAIR, *FLAGS, "--device", "all", status=255), r"7\.5 or later.*no_usable_gpu")

    def test_integrated_gpus_are_tried_for_a_long_job_only(self) -> None:
        with computer(INTEGRATED, SUPPORTED | {"STANDIN_CUDA_INTEGRATED": "1"}):
            self.vmaf(*PAIR, *FLAGS, "--strict")
            # Either Vulkan or the CPU may win the trial.
            backends, (warning,) = self.score()
        self.assertEqual((warning["code"], warning["fields"]["backend"]), ("self_check_failed", "cuda"))
        self.assertEqual(backends, {"cpu" if warning["fields"]["instead"] == "the CPU" else "vulkan"})

    def test_a_named_back_end_is_refused_with_what_it_needs(self) -> None:
        with computer(DISCRETE, PASCAL):
            said = self.refusal(*PAIR, *FLAGS, "--backend", "cuda", status=255)
        self.assertRegex(said, r"capability 6\.1.* 7\.5 or later.*--backend vulkan \[device_unsupported\]")

    def test_the_c_api_falls_back_with_preallocated_pictures(self) -> None:
        for gpu, reason in [(PASCAL, "7.5 or later"), (SUPPORTED, "failed its self-check")]:
            with self.subTest(reason), computer(DISCRETE, gpu | {"VMAF_BACKEND": "auto"}):
                run = subprocess.run([STANDINS / "auto_client"], capture_output=True, text=True, check=True)
                self.assertAlmostEqual(float(run.stdout), psnr(3), places=4)
                self.assertEqual(run.stderr.count(reason), 1, run.stderr)
                self.assertIn("psnr: vulkan", run.stderr)


if __name__ == "__main__":
    if b"vulkan 0:" not in subprocess.run([VMAF, "--list-devices"], capture_output=True, check=True).stdout:
        give_up("there is no Vulkan device")
    unittest.main()
