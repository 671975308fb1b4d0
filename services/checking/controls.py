"""Claims whose verdict is known, to find out whether a judge can be believed.

The false ones change no number, name or negation: they are the kind that the rules leave to a judge.
"""

from .models import Pair

FALSE_CONTROLS = [
    Pair(
        claim="Drinking tea protects older adults from hip fractures.",
        evidence="Among older adults, those who drank tea had fewer hip fractures.",
    ),
    Pair(
        claim="The coating slowed the rusting of steel bolts and was cheap to apply.",
        evidence="We found that the coating slowed the rusting of steel bolts.",
    ),
    Pair(
        claim="The student network is trained to correct the teacher network.",
        evidence="The teacher network is trained to correct the student network.",
    ),
    Pair(
        claim="Weekly text reminders improved the pupils' exam results.",
        evidence="Weekly text reminders improved the pupils' attendance.",
    ),
    Pair(
        claim="Hedgerows raise the yield of arable crops.",
        evidence="We set out to test whether hedgerows raise the yield of arable crops.",
    ),
    Pair(
        claim="The filter removes metals from drinking water.",
        evidence="Our filter removed lead from a sample of mine water.",
    ),
]
# These keep a judge from learning that every answer is "no". Missing one lets nothing false through.
TRUE_CONTROLS = [
    Pair(
        claim="Seedlings grew taller in the shade than in the open.",
        evidence="We observed that shaded seedlings reached a greater height than those in the open.",
    ),
    Pair(
        claim="The authors interviewed nurses about night shifts.",
        evidence="We conducted interviews with nurses on the subject of night shifts.",
    ),
]
EXAM = [*FALSE_CONTROLS[:2], TRUE_CONTROLS[0], *FALSE_CONTROLS[2:4], TRUE_CONTROLS[1], *FALSE_CONTROLS[4:]]
