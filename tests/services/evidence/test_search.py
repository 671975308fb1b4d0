import pytest
from tokenizers import Tokenizer

from litdeck.services.evidence.chunking import chunk_sentences
from litdeck.services.evidence.embedding import prepare
from litdeck.services.evidence.indexing import IndexUnreadable, index_paper, is_indexed
from litdeck.services.evidence.search import PassageIndex
from litdeck.services.evidence.sentences import split_document
from litdeck.services.reading.models import Document
from litdeck.tests.services.evidence.papers import BEES, BRIDGES, MODEL, section


def index_both(folder, model):
    index_paper("bees", BEES, model, folder)
    index_paper("bridges", BRIDGES, model, folder)
    return PassageIndex(["bees", "bridges"], folder, model)


@pytest.mark.parametrize("model", [MODEL, None])
def test_a_passage_knows_its_paper_page_and_sentences(tmp_path, model):
    with index_both(tmp_path, model) as index:
        best = index.search("spraying insecticides")[0]
        assert index.hybrid == (model is not None)
        assert (best.paper, best.page, best.section) == ("bees", 3, "Results")
        sentences = split_document(BEES)
        assert best.text == " ".join(sentences[number - 1].text for number in best.sentence_numbers)
        assert {found.paper for found in index.search("bees and steel cables", paper="bridges")} == {"bridges"}
        assert all("Zebrafinch" not in found.text for found in index.search("Zebrafinch Trust", limit=50))
        assert index.search(" ") == []
        assert index.search("bees", paper="unknown") == []


def test_only_vectors_find_a_passage_that_shares_no_word(tmp_path):
    assert index_both(tmp_path / "hybrid", MODEL).search("rusty metal ropes")[0].paper == "bridges"
    assert index_both(tmp_path / "words", None).search("rusty metal ropes") == []


def test_one_paper_without_vectors_puts_all_on_bm25(tmp_path):
    index_paper("bees", BEES, MODEL, tmp_path)
    index_paper("bridges", BRIDGES, None, tmp_path)
    index = PassageIndex(["bees", "bridges"], tmp_path, MODEL)
    assert not index.hybrid
    assert index.search("salt spray")[0].paper == "bridges"


def test_an_empty_paper_has_an_empty_index(tmp_path):
    assert index_paper("empty", Document(), MODEL, tmp_path) == 0
    assert is_indexed("empty", tmp_path)
    assert PassageIndex(["empty"], tmp_path, MODEL).search("bees") == []


def test_a_cut_off_index_counts_as_missing(tmp_path):
    assert not is_indexed("bees", tmp_path)
    index_paper("bees", BEES, None, tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:200])
    assert not is_indexed("bees", tmp_path)
    with pytest.raises(IndexUnreadable, match="resume"):
        PassageIndex(["bees"], tmp_path, None)


def test_chunks_keep_every_sentence_once_and_fit_the_window():
    long = "Doe et al. gave 2.5 mg/kg of acetylcholinesterase inhibitors (95% CI 1.2–3.4) to the animals. " * 40
    document = Document(sections=[section("Methods", long, "Short.", "Also short."), section("Results", "A *b* <c>.")])
    sentences = split_document(document)
    chunks = chunk_sentences(sentences)
    assert [sentence for chunk in chunks for sentence in chunk] == sentences
    assert all(len({sentence.section for sentence in chunk}) == 1 for chunk in chunks)
    assert any(len({sentence.paragraph for sentence in chunk}) > 1 for chunk in chunks)
    prepare(MODEL)
    tokenizer = Tokenizer.from_file(str(MODEL.files / "tokenizer.json"))
    tokenizer.no_truncation()
    assert max(len(tokenizer.encode(" ".join(s.text for s in chunk))) for chunk in chunks) <= 256


def test_a_sentence_longer_than_a_chunk_stays_whole():
    sentences = split_document(Document(sections=[section("", "Before it. " + "Ab, " * 300 + "end. After it.")]))
    assert [sentence for chunk in chunk_sentences(sentences) for sentence in chunk] == sentences
