"""The user's cache of parser tables and compiled packages.

Python code is never stored in a database file, so opening somebody else's file runs none of theirs.
"""

import contextlib
import functools
import hashlib
import marshal
import os
import sys
import uuid
from pathlib import Path
from typing import Any

import platformdirs


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


@functools.cache
def folder() -> Path:
    """One folder for each version of the runner's own source."""
    sources = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".lark", ".sql"))
    version = digest(sys.version + "".join(path.read_text(encoding="utf-8") for path in sources))
    return platformdirs.user_cache_path("oracle-jp") / version


def read(key: str) -> Any:
    try:
        return marshal.loads((folder() / key).read_bytes())
    except OSError, EOFError, ValueError:
        return None


def write(key: str, value: Any) -> None:
    """A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        draft = folder() / uuid.uuid4().hex
        draft.write_bytes(marshal.dumps(value))
        os.replace(draft, folder() / key)
