"""Text from a file, in whichever encoding it was saved."""

import codecs
import re

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BYTE_OF = {bytes([byte]).decode("cp1252", "ignore") or chr(byte): byte for byte in range(0x80, 0x100)}
_TAIL = f"[{''.join(sign for sign, byte in _BYTE_OF.items() if byte < 0xC0)}]"
_GARBLED = re.compile(f"[ÂÃÄÅÎÏ]{_TAIL}|â{_TAIL}{{2}}|â€")


def ungarbled(text: str) -> str:
    """Undoes UTF-8 that a spreadsheet once opened as Windows-1252: "MÃ¼ller" is "Müller"."""

    def meant(garbled: re.Match[str]) -> str:
        data = bytes(_BYTE_OF[sign] for sign in garbled[0])
        return "”" if garbled[0] == "â€" else data.decode("utf-8", "ignore") or garbled[0]  # its last byte gets lost

    return _GARBLED.sub(meant, text) if re.search(f"[ÂÃÎ]{_TAIL}|â€", text) else text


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
