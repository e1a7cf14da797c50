"""From bytes to text, for data files and configs alike."""

import json
import logging

from bs4 import UnicodeDammit

from simgood.core.errors import InputError

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # we refuse what it would warn of


def decoded(raw: bytes, name: str, encoding: str | None, remedy: str) -> tuple[str, str]:
    """The text, and the name of its encoding: the given one, or else Unicode, or Windows-1252.

    Guessing from the letters, as charset-normalizer does, misreads many small tables in UTF-8.
    json's rule tells UTF-8, 16 and 32 apart by the first four bytes.
    """
    if not raw:
        return "", "utf-8"
    if encoding is None:
        tried = [json.detect_encoding(raw), "cp1252"]
        found = UnicodeDammit(raw, known_definite_encodings=tried)
        encoding = str(found.original_encoding)
        if encoding not in tried or found.contains_replacement_characters:
            raise InputError(
                f"{name} is binary, or not valid text in UTF-8 or Windows-1252; {remedy}"
            )
    try:
        return raw.decode(encoding), encoding
    except UnicodeError as error:
        raise InputError(f"{name} is not valid text in {encoding} ({error}); {remedy}") from None
