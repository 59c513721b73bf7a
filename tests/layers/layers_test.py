"""Holds the tree to the table of folders in docs/architecture.md: each uses only those before it."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "src"
CODE = {".cc", ".h", ".inc", ".kernel", ".params"}
GROUPS = {"video", "app"}  # Each of their folders is a layer of its own.


def documented_layers():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    first_cells = re.findall(r"^\| (`src/.*?) \|", page, re.MULTILINE)
    return [name for cell in first_cells for name in re.findall(r"`src/(\w+(?:/\w+)?)", cell)]


def folders_of(parent):
    return {path.name for path in parent.iterdir() if path.is_dir()}


def layers_in_tree():
    nested = {f"{group}/{name}" for group in GROUPS for name in folders_of(SOURCES / group)}
    return (folders_of(SOURCES) - GROUPS) | nested


def code_in(folder):
    return [(path, path.read_text(encoding="utf-8")) for path in sorted(folder.rglob("*")) if path.suffix in CODE]


def included_folders(text):
    paths = re.findall(r'^\s*#\s*include "(\w+)/(\w+)', text, re.MULTILINE)
    return {f"{top}/{below}" if top in GROUPS else top for top, below in paths}


def words_of(text):
    return set(re.findall(r"[a-z0-9]+", re.sub(r"//.*", "", text).lower()))


class Layers(unittest.TestCase):
    def test_the_table_has_every_folder(self):
        self.assertCountEqual(documented_layers(), layers_in_tree())

    def test_includes_run_one_way(self):
        layers = documented_layers()
        for rank, layer in enumerate(layers):
            for path, text in code_in(SOURCES / layer):
                self.assertFalse(included_folders(text) & set(layers[rank + 1 :]), path)

    def test_public_headers_need_no_other(self):
        for path, text in code_in(ROOT / "include"):
            self.assertLessEqual(included_folders(text), folders_of(ROOT / "include"), path)

    def test_a_metric_names_no_gpu_api(self):
        apis = {rule.parent.name for rule in SOURCES.glob("backends/*/rule.cmake")}
        self.assertIn("cuda", apis)
        for path, text in code_in(SOURCES / "metrics"):
            self.assertFalse(words_of(text) & (apis | {"backends"}), path)

    def test_a_back_end_names_no_metric(self):
        metrics = {folder.removeprefix("float_") for folder in folders_of(SOURCES / "metrics")} - {"null", "colour"}
        self.assertIn("vif", metrics)
        for path, text in code_in(SOURCES / "backends") + code_in(SOURCES / "gpu"):
            self.assertFalse(words_of(text) & metrics, path)

    def test_only_core_os_calls_the_operating_system(self):
        headers = r"#include <(dlfcn|fcntl|io|link|mach-o/\w+|poll|pthread|sched|signal|sys/\w+|unistd|windows)\.h>"
        system = SOURCES / "core/os"
        users = {path.parent for path, text in code_in(SOURCES) if re.search(headers, text)}
        self.assertEqual(users, {system / "posix", system / "windows"})

    def test_no_variable_of_a_thread_has_a_destructor(self):
        """MinGW frees them before it runs their destructors. SYCL's plug-in is only for Linux."""
        for path, text in code_in(SOURCES):
            if path.parent.name != "sycl":
                self.assertNotRegex(text, r"thread_local (const )?std::", path)

    def test_only_the_decoding_module_uses_ffmpeg(self):
        for path, text in code_in(SOURCES):
            if path.parent.name != "ffmpeg":
                self.assertNotRegex(text, r"#include <lib(av|sw)", path)


if __name__ == "__main__":
    unittest.main()
