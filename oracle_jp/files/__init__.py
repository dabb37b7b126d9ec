"""Reads files, arrays and data frames as typed columns."""

import os
from pathlib import Path

import pyarrow as pa

from oracle_jp.errors import JpError
from oracle_jp.files.frames import from_memory, from_parquet
from oracle_jp.files.sheet import Column, ReadOptions, Sheet, clean_header
lazy from oracle_jp.files.delimited import read as read_delimited
lazy from oracle_jp.files.workbook import read as read_workbook

__all__ = ["SUFFIXES", "Column", "ReadOptions", "Sheet", "clean_header", "from_memory", "read"]

_PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_COMPRESSED = (".gz", ".bz2", ".zst")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *_PARQUET, *_WORKBOOKS, *_COMPRESSED)


def read(path: Path, options: ReadOptions) -> Sheet:
    """The format follows the suffix. Any suffix but those of Parquet and workbooks means delimited text."""
    suffix = path.suffix.lower()
    label = Path(path.stem).stem if suffix in _COMPRESSED else path.stem
    path = Path(os.path.expanduser(path))
    try:
        if not path.exists():
            raise JpError("there is no such file")
        if suffix in _PARQUET:
            return from_parquet(path, label)
        if suffix in _WORKBOOKS:
            return read_workbook(path, label, options)
        return read_delimited(path, label, options)
    except MemoryError:
        raise JpError(f"{path}: there is not enough memory to read it") from None
    except (JpError, OSError, UnicodeError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise JpError(f"{path}: {cause}") from None
