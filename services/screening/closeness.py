"""How close papers are to a topic in meaning, on a scale that does not depend on the embedding model."""

from ..evidence.embedding import Vectors

# Raw cosines differ from model to model. A paper's similarity to these unrelated questions is its own yardstick.
YARDSTICK = (
    "How did medieval guilds regulate apprenticeship?",
    "What drives the evolution of birdsong dialects?",
    "Which treatments relieve chronic migraine?",
    "How do central banks anchor inflation expectations?",
    "What limits the lifetime of perovskite solar cells?",
    "How do children acquire verb morphology?",
    "What triggers slow slip events on faults?",
    "How can compilers vectorise irregular loops?",
    "Why do voters split their tickets?",
    "How do galaxies quench their star formation?",
    "What makes crop rotation restore soil nitrogen?",
    "How are knots classified by their invariants?",
    "Does mentoring retain early-career teachers?",
    "How do ribosomes proofread translation?",
    "What causes fatigue cracks in welded bridges?",
    "How do courts interpret ambiguous treaties?",
    "Which catalysts make asymmetric hydrogenation selective?",
    "How does grief change in old age?",
    "What shapes brand loyalty in online retail?",
    "How do ocean eddies transport plankton?",
    "What did Baroque composers borrow from dance?",
    "How is quantum entanglement distributed over fibre?",
    "Which drills prevent hamstring injuries in sprinters?",
    "How do ports schedule container cranes?",
)


def closeness_of(papers: Vectors, topics: Vectors, yardstick: Vectors) -> list[float]:
    """For each paper: by how many standard deviations its nearest topic is nearer than unrelated questions are."""
    nearest, unrelated = (papers @ topics.T).max(axis=1), papers @ yardstick.T
    return [float(z) for z in (nearest - unrelated.mean(axis=1)) / (unrelated.std(axis=1) + 1e-6)]
