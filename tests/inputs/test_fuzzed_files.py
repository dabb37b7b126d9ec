"""A damaged file is read or refused, and a sound one gives back what was written, however it was saved."""

import csv
import gzip
import io
import re
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pyarrow as pa
import pyarrow.parquet

from oracle_jp import files
from oracle_jp.files import ReadOptions
from tests.inputs.fuzzing import draws, mutated, try_all

TEXTS = [
    'Sales 2024\n\nid,x,city,day\n1,1.5,"Oslo, N",2024-01-31\n2,-2,Bern,2024-02-01\n3,1e3,Oslo,\nTotal,999.5,,\n',
    "sep=;\r\nid;x;y\r\n--;--;--\r\n1;1.234,5;5%\r\n2;(2,5);7%\r\n3;NA;8%\r\n",
    "d\tflag\tsize\n31/01/2024 10:00\ttrue\t2 cm\n01/02/2024 11:30\tFALSE\t3 cm\n",
    "1.5 2 3\n4.5 5 6\n7.5 8 9\n",
    "x\n1\n2\n",
    ",0,1\n0,$5,6\n1,$7,8\n",
]
CELLS = [
    *'""\',,;;\t|\n\n\r\0 -+.e%$€()\ufeff\x1a\u2028\x85²٣é',
    *("", "NA", "nan", "inf", "1e999", "0x1F", "1_0", "9" * 30, "9" * 5000, "Total", "true", "```", "sep=", "\r\n"),
    *("2024-02-30", "0000-00-00", "9999-12-31T23:59:59-12:00", "31 Foo 2024", "1,234", "1.234", "1 234", "x" * 5000),
]
OPTIONS = {
    "delimiter": [",", ";", "tab", " ", "", "ab", "é", "\0", '"', "1", "\udcff", 5],
    "decimal": [".", ",", "", "x", 1],
    "date_format": ["%d/%m/%Y %H:%M", "%", "%Q", "%z", "", "\0", "\udcff", 3],
    "encoding": ["cp1252", "utf-16", "utf-7", "hex", "idna", "unicode_escape", "undefined", "\0", "\udcff", 8],
    "header_row": [0, 1, 2, 3, 99, -1, -100, 10**30, "2", 1.5],
    "sheet": ["Sheet", "", "\udcff", 0, 1],
    "missing": ["?", "1,2", ",", "\udcff", -9, ["?", "-"]],
}


def read(path, content, **options):
    """Also does to each column what a run might."""
    path.write_bytes(content)
    sheet = files.read(path, ReadOptions(**options))
    assert len({len(column.values) for column in sheet.columns}) == 1
    for column in sheet.columns:
        for form in (column.as_key(), column.as_loaded(), column.respelt(print)):
            form.values.to_pylist()
    return sheet


def some_options(draw):
    return {name: draw.choice(values) for name, values in OPTIONS.items() if draw.random() < 0.06}


def workbook_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_mutated_text(tmp_path):
    def case(draw):
        pieces = re.findall(r"\w+|.", draw.choice(TEXTS), re.DOTALL)
        pieces = pieces[: draw.randrange(len(pieces))] if draw.random() < 0.2 else pieces
        return "".join(mutated(draw, pieces, CELLS)).encode(), some_options(draw)

    assert all(try_all(map(case, draws(600)), lambda given: read(tmp_path / "f.csv", given[0], **given[1])))


def test_sheets_of_odd_cells(tmp_path):
    cells = [None, None, 1, 2.5, -1e300, "x", "Total", "-", True, "=1/0", "#N/A", " ", "1,5"]
    cells += [date(2024, 1, 31), datetime(1899, 1, 1), time(10), timedelta(days=3)]

    def case(draw):
        header = [["a", "b", "c"]] if draw.random() < 0.6 else []
        return header + [draw.choices(cells, k=draw.randint(0, 3)) for _ in range(draw.randint(0, 4))], some_options(
            draw
        )

    assert all(
        try_all(map(case, draws(100)), lambda given: read(tmp_path / "f.xlsx", workbook_of(given[0]), **given[1]))
    )


def test_damaged_containers(tmp_path):
    pyarrow.parquet.write_table(pa.table({"id": [1, 2], "x": [[1.5], [2.5]], "s": ["a", "b"]}), parquet := io.BytesIO())
    workbook = workbook_of([["id", "x"], [1, 1.5], [2, date(2024, 1, 1)]])
    sound = {"f.parquet": parquet.getvalue(), "f.csv.gz": gzip.compress(TEXTS[0].encode(), mtime=0), "f.xlsx": workbook}

    def case(draw):
        name = draw.choice(list(sound))
        content = bytearray(sound[name])
        if name == "f.xlsx" and draw.random() < 0.7:
            with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(saved := io.BytesIO(), "w") as new:
                damaged = draw.choice(["xl/worksheets/sheet1.xml", "xl/workbook.xml"])
                for part in old.namelist():
                    pieces = re.findall(rb"\w+|.", old.read(part), re.DOTALL)
                    spare = [b"A0", b"ZZ99", b"-1", b"9" * 12, b"s", b"e", b"1e999"]
                    new.writestr(part, b"".join(mutated(draw, pieces, spare) if part == damaged else pieces))
            content = saved.getvalue()
        else:
            content[draw.randrange(len(content))] = draw.randrange(256)
        return name, bytes(content)

    assert all(try_all(map(case, draws(200)), lambda given: read(tmp_path / given[0], given[1])))


def test_what_was_written_is_read_back(tmp_path):
    words = [
        "it's",
        'a "b"',
        "x;y",
        "x,y",
        "x|y",
        "x\ty",
        "two\nlines",
        "&1",
        "=1+1",
        "@a",
        "Größe",
        "日本",
        "plain",
        '"',
    ]

    def case(draw):
        count = draw.choice([2, 3, 8, 70])
        table = {"id": list(range(101, 101 + count))}
        for name in draw.sample(["a", "b c", "é", "x,y", "p;q", 'say "x"', "=z"], draw.randint(1, 4)):
            choices = draw.choice([words, [-1.5, 0.25, 1e-7, 12345.75], [-3, 0, 7, 10**15]])
            table[name] = [draw.choice(choices), *draw.choices([*choices, None], k=count - 1)]
        style = {
            "delimiter": draw.choice(",;\t|"),
            "lineterminator": draw.choice(["\n", "\r\n"]),
            "quoting": draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        }
        csv.writer(text := io.StringIO(), **style).writerows([table, *zip(*table.values(), strict=True)])
        return draw.choice(["", "", "\ufeff", "\n"]) + text.getvalue(), table

    def attempt(given):
        sheet = read(tmp_path / "f.csv", given[0].encode())
        assert {column.header: column.values.to_pylist() for column in sheet.columns} == given[1]

    def never(given, error):
        raise AssertionError(str(error).rpartition("f.csv")[2])

    try_all(map(case, draws(300)), attempt, never)
