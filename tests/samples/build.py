"""Rewrites the demo's PDFs: python -m litdeck.tests.samples.build"""

from litdeck.services.demo.catalogue import SAMPLES
from litdeck.tests.samples.content import demo_papers
from litdeck.tests.samples.typesetting import typeset

if __name__ == "__main__":
    for name, paper in demo_papers().items():
        print(typeset(paper, SAMPLES / f"{name}.pdf"))
