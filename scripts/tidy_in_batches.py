"""Runs clang-tidy on several sources at once: tidy_in_batches.py BUILD CORES COMMAND... -- SOURCE...

Most of its time goes into parsing the same standard headers again for each source. So sources of one folder that are
compiled alike are analysed as one translation unit, as the build compiles them.
"""

import itertools
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_IN_BATCH = 16

# A source for Highway includes itself once for each target, and one that embeds files defines their symbols.
STANDS_ALONE = re.compile(r'^#include (<hwy/foreach_target.h>|"core/embed.h")', re.MULTILINE)


def batches_of(sources: list[Path], build: Path) -> list[list[Path]]:
    commands = {Path(entry["file"]): entry["command"] for entry in json.loads((build / "compile_commands.json").read_text())}

    def batch_key(source: Path) -> tuple[str, str]:
        # Only in src/ must the names in anonymous namespaces differ within a folder.
        if source.parts[0] != "src" or source.suffix != ".cc" or STANDS_ALONE.search(source.read_text()):
            return str(source), ""
        return str(source.parent), commands[source.resolve()].partition(" -o ")[0].replace(" -O3", "")

    groups = [list(group) for _, group in itertools.groupby(sorted(sources, key=batch_key), key=batch_key)]
    batches = [group[first : first + MOST_IN_BATCH] for group in groups for first in range(0, len(group), MOST_IN_BATCH)]
    return sorted(batches, key=len, reverse=True)


def main(arguments: list[str]) -> int:
    divider = arguments.index("--")
    build, cores, *command = arguments[:divider]

    def analyse(batch: list[Path]) -> int:
        others = [f"--extra-arg=--include={source.resolve()}" for source in batch[:-1]]
        return subprocess.run([*command, *others, str(batch[-1])], check=False).returncode

    with ThreadPoolExecutor(int(cores)) as pool:
        statuses = list(pool.map(analyse, batches_of([Path(name) for name in arguments[divider + 1 :]], Path(build))))
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
