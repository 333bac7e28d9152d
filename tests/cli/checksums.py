"""Changes a run folder on purpose, and gives it the checksums that the manual describes."""
import ctypes
import sqlite3
import struct
from contextlib import closing
from pathlib import Path

XXH64 = ctypes.CDLL("libxxhash.so.0").XXH64
XXH64.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
XXH64.restype = ctypes.c_uint64


def xxh64(data: bytes, seed: int = 0) -> int:
    return int(XXH64(data, len(data), seed % 2**64))


def encode(value: int | float | bytearray | bytes | None) -> tuple[int, bytes]:
    """SQLite's number for the value's type, and its bytes. Text comes as a bytearray."""
    if isinstance(value, int):
        return 1, struct.pack("<q", value)
    if isinstance(value, float):
        return 2, struct.pack("<d", value)
    if value is None:
        return 5, b""
    return 3 if isinstance(value, bytearray) else 4, bytes(value)


def rewrite(run: Path, script: str) -> None:
    with closing(sqlite3.connect(run / "run.db")) as database, database:
        database.executescript(script)
        names = [name for name, in database.execute("SELECT name FROM checksums")]
        tables = {name for name, in database.execute("SELECT name FROM sqlite_master")}
        database.text_factory = bytearray
        for name in names:
            digest = 0
            query = f"SELECT rowid, * FROM {name} ORDER BY rowid"
            for row in database.execute(query) if name in tables else ():
                for kind, data in map(encode, row):
                    digest = xxh64(data, digest + kind)
            database.execute("UPDATE checksums SET hash = ? WHERE name = ?",
                             (ctypes.c_int64(digest).value, name))


def leb128(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + leb128(number >> 7)


def rewrite_journal_list(run: Path) -> None:
    """Make the run's only journal count as it is now."""
    journal = (run / "frontier/1.log").read_bytes()
    listed = leb128(len(journal)) + leb128(xxh64(journal))
    rewrite(run, f"UPDATE kept SET bytes = x'{listed.hex()}' WHERE name = 'journals'")
