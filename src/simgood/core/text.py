"""From bytes to text, for data files and configs alike."""

import chardet

from simgood.core.errors import InputError

# chardet, because charset-normalizer takes a UTF-8 table with one "€5" in it for Windows-1252.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def decoded(raw: bytes, name: str, encoding: str | None, remedy: str) -> tuple[str, str]:
    """The text, and the name of its encoding, which is found unless it is given."""
    if encoding is None:
        found = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=len(raw) + 1)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError(f"{name} is binary, in no format that simgood reads; {remedy}")
    try:
        return raw.decode(encoding), encoding
    except UnicodeError as error:
        raise InputError(f"{name} is not valid text in {encoding} ({error}); {remedy}") from None
