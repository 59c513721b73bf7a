"""Every link and path in the manual leads somewhere, every page is in the index, and every warning is explained."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INDEX = ROOT / "docs/README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *MANUAL]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    for target in re.findall(r"\]\(([^):]+)\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_each_leads_somewhere(self):
        for page in [ROOT / "CHANGELOG.md", *PAGES]:
            for target, anchor in links(page):
                with self.subTest(page=page.name, target=target.name, anchor=anchor):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_each_source_path_exists(self):
        for page in PAGES:
            for path in re.findall(r"(?<![\w/.-])(?:src|scripts|tests|bench|examples)/[\w/.-]*\w", page.read_text(encoding="utf-8")):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((ROOT / path).exists())

    def test_every_warning_is_explained(self):
        sources = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("src/**/*.[ch]*") if file.suffix in (".h", ".cc"))
        warnings = set(re.findall(r'Message k\w+\{\s*Severity::kWarning,\s*"(\w+)"', sources))
        section = prose(ROOT / "docs/messages.md").partition("## Warnings")[2]
        first_cells = "".join(re.findall(r"^\|[^|]*", section, re.MULTILINE))
        self.assertIn("ended_early", warnings)
        self.assertEqual(set(re.findall(r"`(\w+)`", first_cells)), warnings)

    def test_the_index_lists_every_page(self):
        self.assertEqual(set(MANUAL) - {target for target, _ in links(INDEX)}, {INDEX})


if __name__ == "__main__":
    unittest.main()
