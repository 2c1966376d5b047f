"""Results kept between runs, in one SQLite file in the user's cache folder.

Nothing that goes wrong with that file is an error: the result is then computed again.
"""

import os
import sqlite3
import sys
import time
import zlib
from contextlib import closing, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

SETTING = "STORMGEN_CACHE"  # the environment variable: a folder, or "off"
SIZE_LIMIT = 50_000_000  # bytes

_OFF = ("off", "0", "no", "false")
_PACKAGE = Path(__file__).parents[1]
_DAY = 24 * 60 * 60  # seconds; a result's last use is recorded no more finely, to spare writes
_PATIENCE = 1  # seconds to wait for another process that is writing
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_CORRUPT_INDEX", "SQLITE_NOTADB", "SQLITE_ERROR")
_SETUP = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB, used INTEGER);
"""


def cache_file() -> Path | None:
    """Where results are kept; None if the cache is switched off."""
    folder = os.environ.get(SETTING, "").strip()
    if folder.lower() in _OFF:
        return None
    if not folder:
        from platformdirs import user_cache_dir

        folder = user_cache_dir("stormgen", appauthor=False)
    return Path(folder, "results.sqlite")


def load(file: Path, key: str) -> bytes | None:
    """What this very stormgen stored under the key, if it is still there and whole."""
    row, today = _row_key(key), _today()
    query = "SELECT CAST(value AS BLOB), used < ? FROM results WHERE key = ?"
    for value, is_older in _execute(file, query, today, row):
        if is_older:
            _execute(file, "UPDATE results SET used = ? WHERE key = ?", today, row)
        with suppress(zlib.error, TypeError):  # zlib's checksum finds damage
            if (whole := zlib.decompress(value)).startswith(row):
                return whole.removeprefix(row)
    return None


def store(file: Path, key: str, content: bytes) -> None:
    """Keep a result. Past the size limit, the half that has been unused longest is dropped."""
    row = _row_key(key)
    value = zlib.compress(row + content)
    _execute(file, "REPLACE INTO results VALUES (?, ?, ?)", row, value, _today())
    with suppress(OSError):
        if file.stat().st_size > SIZE_LIMIT:
            older_half = "ORDER BY used, rowid LIMIT (SELECT count(*) + 1 FROM results) / 2"
            query = f"DELETE FROM results WHERE rowid IN (SELECT rowid FROM results {older_half})"
            _execute(file, query)
            _execute(file, "VACUUM")


def _execute(file: Path, statement: str, *values: object) -> list[Any]:
    """A statement's rows, or none if it fails. A damaged file is deleted, to be started again."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=_PATIENCE, isolation_level=None)) as database:
            database.executescript(_SETUP)
            return database.execute(statement, values).fetchall()
    except (sqlite3.Error, OSError, UnicodeError) as error:
        # SQLite's own message may quote the damage, which then is no text.
        if isinstance(error, UnicodeError) or getattr(error, "sqlite_errorname", "") in _DAMAGE:
            with suppress(OSError):
                file.unlink()
        return []


def _today() -> int:
    return int(time.time() // _DAY)


def _row_key(key: str) -> bytes:
    return sha256(_installation() + key.encode("utf-8", "surrogatepass")).digest()


@cache
def _installation() -> bytes:
    """Differs whenever stormgen's own code, Python or the version of a library does."""
    digest = sha256(sys.version.encode())
    for parent, folders, files in os.walk(_PACKAGE):
        folders[:] = sorted(each for each in folders if each != "__pycache__")
        for name in sorted(files):
            with suppress(OSError), open(os.path.join(parent, name), "rb") as code:
                digest.update(os.fsencode(name) + code.read())
    # Each installed library has a folder NAME-VERSION.dist-info, which is quicker to list than
    # importlib.metadata is to import.
    for folder in sys.path:
        with suppress(OSError):
            installed = (name for name in os.listdir(folder or ".") if name.endswith("-info"))
            digest.update(os.fsencode("".join(sorted(installed))))
    return digest.digest()
