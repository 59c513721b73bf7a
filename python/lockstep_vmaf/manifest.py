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
_FILE_NAME = re.compile(r"\.([a-zA-Z][a-zA-Z0-9]{1,3}|26[456])$")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class ManifestError(ValueError):
    """The message names the file, and the line if one is at fault."""


class Pair(NamedTuple):
    """A URL stays text, so that it can be refused as it was typed."""

    reference: Path | str
    distorted: Path | str


class Manifest(NamedTuple):
    pairs: list[Pair]
    unused_columns: list[str]


def read_manifest(path: str | os.PathLike[str]) -> Manifest:
    """The paths are absolute; relative ones start at the manifest's folder."""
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
    """Each row that is not empty, with its first line's number."""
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
                    raise ManifestError(f"line {misplaced} stands above the header, on line {line}; move the header to the top")
                return _names(cells), rows
            if misplaced is None and _could_be_a_pair(cells):
                misplaced = line
    if "\0" in text:
        raise ManifestError('it is not UTF-8 text; save it as "CSV UTF-8"')
    raise ManifestError('no row names the columns "reference" and "distorted", parted by a comma, a semicolon or a tab')


def _parse(text: str, folder: Path) -> Manifest:
    header, rows = _find_header(text)
    for column in Pair._fields:
        if header.count(column) > 1:
            raise ManifestError(f'several columns are named "{column}"; give each pair a row of its own')
    pairs = [_pair(header, cells, line, folder) for line, cells in rows if _names(cells) != header]
    if not pairs:
        raise ManifestError("there is no pair below the header")
    return Manifest(pairs, [name for name in header if name and name not in Pair._fields])


def _pair(header: list[str], cells: list[str], line: int, folder: Path) -> Pair:
    if any(cells[len(header) :]):
        raise ManifestError(f"line {line} has more cells than the header; a path with the separator in it needs quotes")
    row = dict(zip(header, cells, strict=False))
    for column in Pair._fields:
        if not row.get(column):
            raise ManifestError(f'line {line} has nothing in the column "{column}"')
        if _CONTROL_CHARACTER.search(row[column]):
            raise ManifestError(f'line {line} has a line break or control character in "{column}"; is a quote left open?')
    return Pair(*(absolute(row[column], folder) for column in Pair._fields))
