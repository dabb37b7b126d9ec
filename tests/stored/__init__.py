"""Embedded databases that earlier releases made, each with what its views showed then."""

import json
import lzma
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(path.name.removesuffix(".duckdb.xz") for path in FOLDER.glob("*.duckdb.xz"))


def unpacked(release, folder):
    path = Path(folder) / "stored.duckdb"
    path.write_bytes(lzma.decompress((FOLDER / f"{release}.duckdb.xz").read_bytes()))
    return path


def answers(release):
    return json.loads(lzma.decompress((FOLDER / f"{release}.json.xz").read_bytes()))


def comparable(rows):
    """Rows as sorted text, with numbers to 9 digits, which is as far as two processors agree."""
    return sorted(json.dumps([f"{v:.9g}" if isinstance(v, float) else v for v in row], default=str) for row in rows)


def predicted(database, name):
    """What a run predicts for the rows that its source has now."""
    rows = database.predict(name, database.run(name).info["source_name"]).to_pylist()
    return comparable(row.values() for row in rows)
