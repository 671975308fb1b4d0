"""Small invented papers for the tests of the index and of claims."""

from litdeck.config import Settings
from litdeck.services.evidence.embedding import EmbeddingModel
from litdeck.services.reading.models import Document, Figure, Paragraph, Section

MODEL = EmbeddingModel(name=Settings.model_fields["embedding_model"].default, folder=Settings().model_dir)


def section(heading, *texts, page=None, level=1):
    return Section(heading=heading, level=level, paragraphs=[Paragraph(text=text, page=page) for text in texts])


BEES = Document(
    title="Flower strips and the winter survival of honey bee colonies",
    figures=[Figure(label="Figure 1", caption="Figure 1. Honey stores."), Figure(label="Figure 2", caption="Mites.")],
    sections=[
        section(
            "Abstract",
            "Honey bees pollinate many crops. However, little is known about how late forage shapes a colony. "
            "We randomly assigned 60 apiaries to farms with or without sown flower strips. "
            "Colonies beside strips raised 24% more brood than colonies on control farms.",
            page=1,
        ),
        section(
            "Introduction",
            "Previous studies showed that hedges increased colony weight by 31% compared with bare fields [4]. "
            "Can strips do better than hedges in a dry year? The rest of this paper is organised as follows.",
            page=1,
        ),
        section("Methods", "Each hive was weighed weekly on a platform scale.", page=2),
        section(
            "Results",
            "Honey stores in October were 5.2 kg higher beside strips than elsewhere (Fig. 1). "
            "We found that winter survival improved on farms with strips in the first year. "
            "However, the gain vanished on farms that sprayed insecticide.",
            "Mite counts are shown in Figure 2.",
            page=3,
        ),
        section(
            "Discussion",
            "A limitation of our study is that all apiaries lay in one river valley.",
            "Future work should test seed mixtures that flower in autumn.",
            page=4,
        ),
        section("Acknowledgements", "We found that the Zebrafinch Trust was more generous than expected.", page=4),
    ],
)

BRIDGES = Document(
    title="Rust in cable bridges",
    sections=[
        section("Abstract", "We inspected the steel cables of nine bridges for corrosion."),
        section("Results", "Salt spray doubled the depth of pitting in the outer wires."),
    ],
)
