import random
from pathlib import Path

import pytest
from lockstep_vmaf.manifest import ManifestError, read_manifest

CLEAN = 'reference,distorted\nsrc/café.mkv,"a, b; c.mp4"\nsrc/café.mkv,/enc/Two.mp4\n'


def read(folder, content):
    (folder / "pairs.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_manifest(folder / "pairs.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n  ,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("reference,distorted", '"REFERENCE", Distorted'),
        CLEAN.replace("mkv,", "mkv\u00a0 ,  ").replace("\n", " \n "),
        CLEAN.replace("src/", "./src/x/../"),
        CLEAN.replace('"\n', '"\nReference,distorted\n'),
        "Encodes of May, second try\n\n" + CLEAN,
        'reference;distorted\nsrc/café.mkv;"a, b; c.mp4"\n;\nsrc/café.mkv;/enc/Two.mp4\n',
        '\ufeffsep=;\r\nreference;distorted\r\nsrc/café.mkv;"a, b; c.mp4"\r\nsrc/café.mkv;/enc/Two.mp4\r\n',
        "\tdistorted\treference\t\n1\ta, b; c.mp4\tsrc/café.mkv\tgood\n2\t/enc/Two.mp4\tsrc/café.mkv\n",
    ],
)
def test_a_saved_manifest_reads_like_a_clean_one(tmp_path, text):
    source = tmp_path / "src/café.mkv"
    assert [row.pair for row in read(tmp_path, text).rows] == [(source, tmp_path / "a, b; c.mp4"), (source, Path("/enc/Two.mp4"))]


def test_own_columns_keep_their_spelling_and_their_text(tmp_path):
    rows, columns = read(tmp_path, 'Asset ID,reference,,distorted,Model,Note,,FLAGS\n007,a,x,b,auto,"two\nlines, 1.50",,-n\n1e3,a,,c\n')
    assert columns == ["Asset ID", "column_3", "Note"]
    assert [row[1:] for row in rows] == [(2, "auto", "-n", ("007", "x", "two\nlines, 1.50")), (4, "", "", ("1e3", "", ""))]


def test_paths_start_at_the_manifest_wherever_one_stands(tmp_path, monkeypatch):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/pairs.csv").write_text("reference,distorted,crf\n../a.y4m,~/b.mp4,23\n")
    monkeypatch.setenv("HOME", "/home/me")
    for folder, path in [(tmp_path, "lists/pairs.csv"), (tmp_path / "lists", "../lists/pairs.csv")]:
        monkeypatch.chdir(folder)
        assert read_manifest(path) == ([((tmp_path / "a.y4m", Path("/home/me/b.mp4")), 2, "", "", ("23",))], ["crf"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", 'no row names the columns "reference" and "distorted"'),
        ("a.y4m,b.y4m\n", "no row names the columns"),
        ("reference,distorted\n,\n", "no pair below the header"),
        ("reference,distorted,distorted\na,b,c\n", 'several columns are named "distorted"'),
        ("reference,distorted,model,Model\na,b,c,d\n", 'several columns are named "model"'),
        ('reference,distorted,note\na.y4m,b.mp4,"good\na.y4m,c.mp4,bad\n', 'line 2 .* in "note"; is a quote left open'),
        (CLEAN + "\n,merged.mp4\n", 'line 5 has nothing in the column "reference"'),
        (CLEAN + "a.y4m\n", 'line 4 has nothing in the column "distorted"'),
        (CLEAN + "a.y4m,b, c.mp4\n", "line 4 has more cells than the header"),
        (CLEAN + 'a,"b\nc,d\n', "line 4 .* is a quote left open"),
        (CLEAN + "a,\x1b[2Jb\n", "line 4 has a line break or control character"),
        (CLEAN + "a," + "b" * 200_000, "field larger than"),
        (CLEAN.encode("cp1252"), 'not UTF-8 text; save it as "CSV UTF-8"'),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("reference,distorted\na,b\n".encode("utf-16-le"), "not UTF-8"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_a_refusal_names_the_cause(tmp_path, content, cause):
    with pytest.raises(ManifestError, match=f"pairs.csv.*{cause}"):
        read(tmp_path, content)


@pytest.mark.parametrize("row", ["a.y4m,b.y4m", "my film.mkv,my encode.264", "reel1,reel2", "a.y4m,"])
def test_a_pair_above_the_header_is_not_dropped(tmp_path, row):
    with pytest.raises(ManifestError, match="line 2 stands above the header"):
        read(tmp_path, f"Encodes of May\n{row}\n{CLEAN}")


def test_a_mutated_manifest_gives_rows_or_a_clear_error(tmp_path):
    pieces = [*(letter.encode() for letter in ',;\t|"\r\n\0# ~/\ufeff\u2028'), b"\xff", b"../", b"http://", b"model", b"x" * 300]
    chance = random.Random(1)
    read_whole = 0
    for _ in range(3000):
        content = bytearray(f"A title\n{CLEAN}".replace("distorted", "distorted,flags,Note").encode())
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(content) + 1)
            content[at : at + chance.randrange(4)] = b"".join(chance.choices(pieces, k=chance.randrange(3)))
        try:
            read_whole += len(read(tmp_path, bytes(content)).rows) > 0
        except ManifestError as error:
            assert "pairs.csv" in str(error), content
    assert read_whole > 100
