"""Opening an Office file, which is a zip archive of XML, once it is known to be safe to unpack."""

import re
from collections.abc import Iterator
from copy import copy
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from .markup import MOST_TAGS, BeyondLimit

MOST_PARTS = 10_000

_PIECE = 2**18
_LISTING = b"PK\x01\x02"  # starts each part's entry in the directory
_XML = re.compile(rb"[\s\x00\xef\xbb\xbf\xfe\xff]*<")
_READ_BY_ROWS = re.compile(r"xl/(?:worksheets/[^/]+|sharedStrings\.xml)", re.I)
_END_OF_ROW = re.compile(rb"[/:](?:row|si)>")


def open_archive(data: bytes, most_unpacked: int) -> ZipFile:
    """Raises BeyondLimit, or what zipfile and zlib raise for a damaged archive. Encrypted parts are not looked at."""
    if data.count(_LISTING) > MOST_PARTS:
        raise BeyondLimit(f"has more than {MOST_PARTS:,} parts")
    archive = ZipFile(BytesIO(data))
    parts = archive.infolist()
    if (unpacked := sum(part.file_size for part in parts)) > most_unpacked:
        size, limit = unpacked // 10**6, most_unpacked // 10**6
        raise BeyondLimit(f"unpacks to {size:,} MB, and is refused if it unpacks to more than {limit:,} MB")
    tags = 0
    for part in parts:
        if not part.flag_bits & 1:
            tags += _tags_held(archive, part, MOST_TAGS - tags)
    return archive


def _tags_held(archive: ZipFile, part: ZipInfo, room: int) -> int:
    """How many of its tags a reader keeps in memory. A worksheet is let go row by row."""
    tags, is_xml, by_rows = 0, False, _READ_BY_ROWS.fullmatch(part.filename)
    for number, piece in enumerate(_pieces(archive, part)):
        if number == 0:
            is_xml = bool(_XML.match(piece)) and not part.filename.lower().endswith(".svg")
            if is_xml and b"<!ENTITY" in piece.replace(b"\0", b""):
                raise BeyondLimit("declares XML entities, which no Office program does")
        if is_xml:
            tags = piece.count(b"<") + (0 if by_rows and _END_OF_ROW.search(piece) else tags)
            if tags > room:
                raise BeyondLimit(f"has more than {MOST_TAGS:,} XML tags")
    return 0 if by_rows else tags


def _pieces(archive: ZipFile, part: ZipInfo) -> Iterator[bytes]:
    """zipfile cuts a part to its stated size only after unpacking it, so that size is put to the test first."""
    if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others cannot be unpacked piece by piece
        raise BeyondLimit("is packed in a way that no Office program uses")
    roomier, left = copy(part), part.file_size
    roomier.file_size += 2 * _PIECE
    with archive.open(roomier) as stream:
        while piece := stream.read(_PIECE):
            if (left := left - len(piece)) < 0:
                raise BadZipFile("a part is larger than it states")
            yield piece
