"""ASReview's default learner, for screening.py. It runs in a Python that has asreview, which litdeck does not need.

The first line in is the records. Each further line is the decisions so far, and is answered by all places, best first.
"""

import json
import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle, __version__
from asreview.models.models import get_ai_config

default = get_ai_config()
cycle = ActiveLearningCycle.from_meta(default["value"])
features = cycle.transform(pd.DataFrame(json.loads(sys.stdin.readline())))
print(json.dumps(f"ASReview {__version__}, {default['label']}"), flush=True)
for line in sys.stdin:
    places, labels = zip(*json.loads(line), strict=True)
    cycle.fit(features[list(places)], np.array(labels, dtype=int))
    print(json.dumps(np.asarray(cycle.rank(features)).tolist()), flush=True)
