"""Reading a PDF with Docling's layout, table and OCR models: the optional extra."""

from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from .docling_mapping import from_docling
from .models import Document, UnreadablePaper
from .pdf.document import raw_page_texts

NOT_INSTALLED = (
    "the Docling reader is not installed; run pip install 'litdeck[docling]', or set LITDECK_PDF_READER=geometry"
)
PICTURE_SCALE = 3.0  # 216 dots an inch


def read_with_docling(data: bytes, figure_dir: Path | None) -> Document:
    if not find_spec("docling"):
        raise UnreadablePaper(NOT_INSTALLED)
    page_texts = raw_page_texts(data)  # also refuses damaged, locked and overlong files before any model loads
    try:
        from docling.datamodel.base_models import ConversionStatus, DocumentStream, InputFormat
        from docling.datamodel.pipeline_options import PdfPipelineOptions, RapidOcrOptions
        from docling.document_converter import DocumentConverter, PdfFormatOption

        options = PdfPipelineOptions(
            do_ocr=True,
            ocr_options=RapidOcrOptions(),
            do_table_structure=True,
            generate_picture_images=figure_dir is not None,
            images_scale=PICTURE_SCALE if figure_dir else 1.0,
        )
        converter = DocumentConverter([InputFormat.PDF], {InputFormat.PDF: PdfFormatOption(pipeline_options=options)})
        converter.initialize_pipeline(InputFormat.PDF)
    except ImportError as error:
        raise UnreadablePaper(NOT_INSTALLED) from error
    except Exception as error:
        raise UnreadablePaper(
            f"Docling's models could not be loaded ({type(error).__name__}); go online once so that they are "
            "downloaded, or set LITDECK_PDF_READER=geometry"
        ) from error
    result = converter.convert(DocumentStream(name="paper.pdf", stream=BytesIO(data)), raises_on_error=False)
    if result.status != ConversionStatus.SUCCESS:  # a partial result would pass for the whole paper
        raise UnreadablePaper("Docling could not convert all of it; set LITDECK_PDF_READER=geometry")
    return from_docling(result.document, page_texts, figure_dir)
