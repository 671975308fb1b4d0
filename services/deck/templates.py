"""Opening a user's .pptx or .potx as an empty presentation, or saying why it cannot be one."""

import re
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..archives import open_archive
from ..bounded import read_at_most
from ..errors import BadInput
from ..markup import BeyondLimit

MOST_FILE_MB, MOST_UNPACKED_MB = 200, 500
_MB = 2**20
_TYPES = "[Content_Types].xml"
_PRESENTATION = b"application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"
_KINDRED = re.compile(
    rb"application/vnd\.(?:openxmlformats-officedocument\.presentationml|ms-powerpoint)\.[\w.]+\.main\+xml"
)
_TEXT_BOXES = ".//p:sp[not(p:nvSpPr/p:nvPr/p:ph)]"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_SAVE_AS = "Save it as a PowerPoint .pptx or .potx file, and give that."
_CHOOSE = "Give a PowerPoint .pptx or .potx file."
_ENCRYPTED = "is protected by a password. Save a copy without one, and give that."
_DAMAGED = "is damaged. Open it in PowerPoint, save it again, and give that copy."
# What tells of the sample slides, or of those who made them.
_OF_THE_SAMPLES = re.compile(
    r"/(?:slide|thumbnail|extended-properties|core-properties|viewProps|commentAuthors|authors|vbaProject"
    r"|changesInfo|revisionInfo|origin)$"
)


def check_template(path: Path) -> None:
    """Raises BadInput, with the cause and the way out, unless a deck can be drawn on it."""
    from .adopting import design_for

    design_for(path)


def refusal(path: Path, cause: str) -> BadInput:
    return BadInput(f"The template {path.name} {cause}")


def open_template(path: Path) -> Any:
    """A python-pptx presentation with the file's masters and layouts, and none of its slides."""
    from pptx import Presentation
    from pptx.exc import PythonPptxError

    try:
        deck = Presentation(_repacked(path))
        _drop_samples(deck)
        for master in deck.slide_masters:
            for owner in (master, *master.slide_layouts):
                _remove([box for box in owner.element.xpath(_TEXT_BOXES) if _is_slide_total(box)])
    except BeyondLimit as error:
        raise refusal(path, f"{error}. Delete its slides in PowerPoint, and save it again.") from None
    except FileNotFoundError:
        raise refusal(path, "does not exist. Check the path.") from None
    except OSError as error:
        raise refusal(path, f"cannot be read: {error.strerror or error}. {_CHOOSE}") from None
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, PythonPptxError):
        raise refusal(path, _DAMAGED) from None
    except (LookupError, ValueError, SyntaxError, AttributeError, TypeError):
        raise refusal(path, _DAMAGED) from None
    return deck


def _repacked(path: Path) -> BytesIO:
    """python-pptx opens only what calls itself a presentation, which a .potx does not."""
    if path.is_dir():
        raise refusal(path, f"is a folder. {_SAVE_AS if path.suffix == '.key' else _CHOOSE}")
    if (content := read_at_most(path, MOST_FILE_MB * _MB)) is None:
        raise refusal(path, f"is larger than {MOST_FILE_MB} MB. Delete its slides or compress its pictures.")
    if not content.startswith(b"PK"):
        raise refusal(path, _why_no_zip(content))
    stream = BytesIO()
    with open_archive(content, MOST_UNPACKED_MB * 10**6) as source, ZipFile(stream, "w") as copy:
        if cause := _why_no_presentation(source):
            raise refusal(path, cause)
        for name in dict.fromkeys(source.namelist()):
            part = source.read(name)
            copy.writestr(name, _KINDRED.sub(_PRESENTATION, part) if name == _TYPES else part)
    return stream


def _why_no_zip(content: bytes) -> str:
    if not content:
        return f"is empty. {_CHOOSE}"
    if not content.startswith(_COMPOUND_FILE):
        return f"is {'a PDF' if content.startswith(b'%PDF') else 'not a PowerPoint file'}. {_CHOOSE}"
    if "EncryptedPackage".encode("utf-16-le") in content:
        return _ENCRYPTED
    return f"is in an old Office format, such as .ppt or .pot. {_SAVE_AS}"


def _why_no_presentation(package: ZipFile) -> str | None:
    parts, names = package.infolist(), set(package.namelist())
    if any(part.flag_bits & 1 for part in parts):
        return _ENCRYPTED
    if "mimetype" in names and b"opendocument" in package.read("mimetype"):
        return f"is an OpenDocument file, such as .odp. {_SAVE_AS}"
    if any(name.endswith((".iwa", ".apxl", "Index.zip")) for name in names):
        return f"is a Keynote file. {_SAVE_AS}"
    types = package.read(_TYPES) if _TYPES in names else b""
    if not _KINDRED.search(types):
        kinds = {
            b"wordprocessingml": "a Word document",
            b"spreadsheetml": "an Excel workbook",
            b"themeManager": "an Office theme (.thmx)",
        }
        kind = next((kind for mark, kind in kinds.items() if mark in types), "a zip file")
        return f"is {kind}, not a presentation. {_CHOOSE}"
    if b"purl.oclc.org/ooxml" in package.read("_rels/.rels"):
        return f"is in the Strict Open XML format. {_SAVE_AS}"
    return None


def _drop_samples(deck: Any) -> None:
    """A part is saved only if something points to it, so the slides' notes and pictures go with them."""
    package = deck.part.package
    for part in list(package.iter_parts()):
        for key in [key for key, relation in part.rels.items() if _OF_THE_SAMPLES.search(relation.reltype)]:
            part.rels.pop(key)
            if (element := getattr(part, "_element", None)) is not None:
                _remove(element.xpath(f".//*[@r:id='{key}']"))
    for key in [key for key, relation in package._rels.items() if _OF_THE_SAMPLES.search(relation.reltype)]:
        package.drop_rel(key)
    _remove(deck.element.xpath("./p:custShowLst | ./p:modifyVerifier | .//p:ext[*[local-name()='sectionLst']]"))
    for relation in deck.part.rels.values():
        if relation.reltype.endswith("/presProps"):  # it may ask for a show of just those slides
            part = relation.target_part
            part.blob = re.sub(rb"<(\w+):(?:custShow|sldRg) [^>]*/>", rb"<\1:sldAll/>", part.blob)
    deck.element.attrib.pop("firstSlideNum", None)


def _is_slide_total(box: Any) -> bool:
    """Typed beside the slide number, "/ 34" counts the samples."""
    return bool(re.fullmatch(r"\s*(?:/|of)\s*\d{1,3}\s*", "".join(box.xpath(".//a:t/text()"))))


def _remove(elements: list[Any]) -> None:
    for element in elements:
        element.getparent().remove(element)
