"""Text from a file, in whichever encoding it was saved."""

import codecs

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def decoded(data: bytes) -> str:
    """Bytes that fit no encoding come out as U+FFFD."""
    return data.decode(_encoding(data), "replace").lstrip("\ufeff")


def _encoding(data: bytes) -> str:
    if name := next((name for mark, name in _BOMS.items() if data.startswith(mark)), None):
        return name
    even, odd = data[:4096:2], data[1:4096:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 > odd.count(0):
        return "utf-16-be"
    text = data.decode("utf-8", "replace")
    wide, broken = len(text) - len(text.encode("ascii", "ignore")), text.count("\ufffd")
    if broken <= wide / 4:
        return "utf-8"
    if wide < 0.15 * len(text):  # Western text with the odd accent, which detectors often get wrong
        return "cp1252"
    from charset_normalizer import from_bytes

    guess = from_bytes(data[:100_000]).best()
    return "utf-8" if guess is None or guess.encoding.startswith("utf") else guess.encoding
