"""`python -m benchmarks.boosting [default_learner] [fair_boosting]`"""

import sys

from benchmarks.boosting.default_learner import publish_default_learner
from benchmarks.boosting.fair_boosting import publish_fair_boosting

TABLES = {"default_learner": publish_default_learner, "fair_boosting": publish_fair_boosting}

for name in sys.argv[1:] or TABLES:
    TABLES[name]()
