"""Reads a manifest: a CSV file with a row for each pair of videos."""

import csv
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import _native

_SEPARATORS = ",;\t|"
_KNOWN_COLUMNS = ("reference", "distorted", "model", "flags")
_FILE_NAME = re.compile(r"\.([a-zA-Z][a-zA-Z0-9]{1,3}|26[456])$")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class ManifestError(ValueError):
    """The message names the file, and the line if one is at fault."""


class Pair(NamedTuple):
    """A URL stays text, so that it can be refused as it was typed."""

    reference: Path | str
    distorted: Path | str


class Row(NamedTuple):
    pair: Pair
    line: int = 0
    model: str = ""
    flags: str = ""
    cells: tuple[str, ...] = ()  # These are the cells of the user's own columns.


class Manifest(NamedTuple):
    rows: list[Row]
    own_columns: list[str]  # These are the user's own columns, which the batch only copies.


def read_manifest(path: str | os.PathLike[str]) -> Manifest:
    """Reads a manifest, and makes its paths absolute. Relative ones start at the manifest's folder."""
    path = Path(path)
    try:
        return _parse(path.read_bytes().decode("utf-8-sig"), path.parent.resolve())
    except OSError as error:
        raise ManifestError(f'cannot read the manifest "{path}": {error.strerror}') from None
    except UnicodeDecodeError:
        raise ManifestError(f'"{path}" is not UTF-8 text; save it as "CSV UTF-8"') from None
    except (ManifestError, csv.Error) as error:
        raise ManifestError(f'"{path}": {error}') from None


def absolute(path: str | os.PathLike[str], folder: Path) -> Path | str:
    """Links stay as they are, since they may lead elsewhere on another machine, unless ".." must pass through."""
    if isinstance(path, str) and path.isprintable() and _native.is_url(path):
        return path
    whole = folder / os.path.expanduser(path)
    return Path(os.path.realpath(whole.parent), whole.name) if ".." in whole.parts else whole


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yields each row that is not empty, with its first line's number."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield line, cells
        line = reader.line_num + 1


def _names(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells]


def _could_be_a_pair(cells: list[str]) -> bool:
    """A title may have commas too, but it has blanks and does not end as a file's name does."""
    words = [cell for cell in cells if cell and " " not in cell]
    return not cells[0].startswith("#") and (len(words) > 1 or any(map(_FILE_NAME.search, cells)))


def _find_header(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header settles the separator. A title or "sep=;" above it is passed over, but nothing that could be a pair."""
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        misplaced = None
        for line, cells in rows:
            if set(Pair._fields) <= set(_names(cells)):
                if misplaced:
                    raise ManifestError(
                        f"line {misplaced} stands above the header, on line {line}; move the header to the top"
                    )
                return cells, rows
            if misplaced is None and _could_be_a_pair(cells):
                misplaced = line
    if "\0" in text:
        raise ManifestError('it is not UTF-8 text; save it as "CSV UTF-8"')
    raise ManifestError(
        'no row names the columns "reference" and "distorted", separated by a comma, a semicolon or a tab'
    )


def _parse(text: str, folder: Path) -> Manifest:
    header, lines = _find_header(text)
    names = _names(header)
    for column in _KNOWN_COLUMNS:
        if names.count(column) > 1:
            raise ManifestError(
                f'several columns are named "{column}"; give each a row of its own, or rename the others'
            )
    rows = [_row(names, cells, line, folder) for line, cells in lines if _names(cells) != names]
    if not rows:
        raise ManifestError("there is no pair below the header")
    # Spreadsheets add columns that have neither a name nor a value.
    own = [
        index
        for index, name in enumerate(names)
        if name not in _KNOWN_COLUMNS and (name or any(row.cells[index] for row in rows))
    ]
    return Manifest(
        [row._replace(cells=tuple(row.cells[index] for index in own)) for row in rows],
        [header[index] or f"column_{index + 1}" for index in own],
    )


def _contains_another_row(cell: str) -> bool:
    """A quoted cell may have several lines, but one that names two files is a row that follows an open quote."""
    lines = (re.split(f"[{_SEPARATORS}]", line) for line in cell.splitlines()[1:])
    return any(sum(bool(_FILE_NAME.search(part.strip(' "'))) for part in parts) > 1 for parts in lines)


def _row(names: list[str], cells: list[str], line: int, folder: Path) -> Row:
    """Checks and parses one row. The result still has the cells of all columns."""
    if any(cells[len(names) :]):
        raise ManifestError(f"line {line} has more cells than the header; a cell with the separator in it needs quotes")
    cells = cells + [""] * (len(names) - len(cells))
    for name, cell in zip(names, cells, strict=False):
        if name in Pair._fields and not cell:
            raise ManifestError(f'line {line} has nothing in the column "{name}"')
        if _CONTROL_CHARACTER.search(cell) if name in _KNOWN_COLUMNS else _contains_another_row(cell):
            raise ManifestError(f'line {line} has a line break or control character in "{name}"; is a quote left open?')
    named = dict(zip(names, cells, strict=False))
    pair = Pair(*(absolute(named[column], folder) for column in Pair._fields))
    return Row(pair, line, named.get("model", ""), named.get("flags", ""), tuple(cells))
