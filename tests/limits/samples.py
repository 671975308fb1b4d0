"""Small sound inputs, and the parts of which odd ones are made."""

SENTENCE = "Owls hunted 3.5 voles a night in the northern field (p < 0.05), as Roe et al. [2] found."
WORDS = ["", " ", "Owls hunt. ", "2", "10", "-3", "²", "[1]", ".", "Table 1: ", "Fig. 2", "&#160;", "#", "|", "1. "]
LATEX = [r"3.2\times 10^{-4}", r"\alpha_{i}^{2}", r"\mathrm{O}\left(n\right)", r"\"{\i}", r"$\frac{a}$", r"\var"]

JATS_TAGS = "p sec title label sup sub msup msub mfrac list list-item disp-formula fig caption ref break".split()  # noqa: SIM905
JATS_TAGS += ["table-wrap", "tr", "td", 'td colspan="3" rowspan="2"', 'td colspan="0"', 'xref ref-type="bibr"']
JATS_TAGS += ["element-citation", "mixed-citation", "person-group", "fn"]
HTML_TAGS = ["section", "h2", "sup", "sub", "figure", "figcaption", "a", "br", "main", "nav", "math", 'td rowspan="9"']
HTML_TAGS += [f'span class="ltx_{name}"' for name in ("p", "tag", "tabular", "tr", "personname", "note", "colspan_2")]

WEB_PAGE = f"""<html><head><title>Owls</title></head><body><nav><a href="/">Home</a></nav>
<h2>Diet</h2><p>{SENTENCE * 3}</p><ul><li>[Voles](https://example.org)<sup>2</sup></li></ul><!-- a note -->
<table><tr><td>| a</td></tr></table><p>{SENTENCE * 3}</p>"""
FRONT_MATTER = f"---\ntitle: Owls\nauthor:\n  - name: Roe, Jo\ndate: 2020\ndoi: 10.1000/a\n---\n{SENTENCE}\n"
PLAIN = f"Owls\n====\n\nJo Roe, Al Doe\n\nAbstract: {SENTENCE}\n\n1. Methods\nFigure 1. Snow.\n\nReferences\n[1] Poe."
PRINTED = ["Owls and voles in winter", "Jo Roe, Al Doe", "Abstract", SENTENCE, "1 Introduction", SENTENCE[:50] + "-"]
PRINTED += ["Figure 1. Snow.", "Table 1: Voles.", "3     4.5     6", "1", "2.1", "•", "References", "[1] Poe A. 1999."]

DECISIONS = (
    'your_decision,decision,title,doi,record\nkeep,unsure,"Owls, voles",10.1000/a,1\n,drop,Bats,,2\n0,,Cats,,3\n'
)
_PAIR = '{"claim": "Owls hunt.", "evidence": "Owls hunt voles.", "id": [1]}'
BATCHES = [f"{_PAIR}\n{_PAIR}\n", f"[\n{_PAIR},\n{_PAIR}\n]"]
ENV = """# Mine
export LITDECK_SLIDES=12 # a talk
LITDECK_OUT="~/C:\\new"
LITDECK_MODEL_URL='http://localhost:80'
LITDECK_BUDGET=1,5
LITDECK_STRICTNESS=Loose
"""

IDENTIFIERS = ["https://doi.org/10.1000/A%2Fb", "arXiv:2101.00001v2", "math.GT/0309136", "van Roe, Jo", "Roe JA Jr"]
QUESTIONS = [
    "How do owls hunt, in open access papers since 2015 with at least 1,000 citations?",
    "Find reviews of large language models (LLMs) from the last 5 years, cited more than 2k times",
    'Compare "sleep" vs. naps between 2010 and 2020, before 2019, or in the 1990s',
]
REQUESTS = ["drop slides 3-5 and 7", "move 4 after 2, then title 3: Owls hunt", "make it 10 minutes", "more on owls"]
REQUESTS += ["sentence 4.2 Owls hunt.", "swap 3 and 4", "2 slides per paper", "rename theme 2 to Diet", "12 slides"]

OPENALEX = {
    "id": "https://openalex.org/W1",
    "title": "Owls &amp; <i>voles</i>",
    "doi": "https://doi.org/10.1000/a",
    "publication_year": 2020,
    "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/1", "pmcid": "PMC2"},
    "abstract_inverted_index": {"Owls": [0], "hunt": [1]},
    "authorships": [{"author": {"display_name": "Roe, Jo"}, "raw_author_name": "J Roe"}],
    "primary_location": {"source": {"display_name": "Birds"}, "pdf_url": "https://arxiv.org/pdf/2101.00001"},
    "open_access": {"is_oa": True, "oa_url": "https://example.org/a"},
    "biblio": {"volume": "3", "first_page": "1", "last_page": "9"},
    "cited_by_count": 4,
    "referenced_works": ["https://openalex.org/W2"],
}
EUROPEPMC = {
    "id": "1",
    "source": "MED",
    "title": "Owls.",
    "doi": "10.1000/a",
    "pubYear": "2020",
    "abstractText": "<h4>Aim</h4>Owls hunt.",
    "authorList": {"author": [{"firstName": "Jo", "lastName": "Roe"}, {"fullName": "Doe AB"}]},
    "journalInfo": {"volume": "3", "journal": {"title": "Birds"}},
    "pubTypeList": {"pubType": ["Journal Article"]},
    "fullTextUrlList": {"fullTextUrl": [{"availabilityCode": "OA", "documentStyle": "pdf", "url": "https://a.org/b"}]},
    "citedByCount": 4,
}
TAVILY = {
    "url": "https://doi.org/10.1000/a.pdf?b=1",
    "title": "Owls",
    "content": "Owls hunt.",
    "raw_content": "# Owls\nThey hunt.",
    "published_date": "1 May 2020",
}
ARXIV = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:a="http://arxiv.org/schemas/atom"><entry>
<id>http://arxiv.org/abs/2101.00001v1</id><title>Owls and voles in the snow</title><summary>Owls hunt.</summary>
<published>2021-01-01</published><author><name>Jo van Roe</name></author><a:doi>10.1000/a</a:doi></entry></feed>"""
