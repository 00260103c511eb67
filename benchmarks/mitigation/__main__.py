"""`python -m benchmarks.mitigation [TABLE ...]`, where a table is a data set's name or `speed`."""

import sys

from benchmarks.mitigation.cases import ROLES
from benchmarks.mitigation.results import publish_methods, publish_peers
from benchmarks.mitigation.speed import publish_speed

for table in sys.argv[1:] or [*ROLES, "speed"]:
    if table == "speed":
        publish_speed()
    else:
        publish_methods(table)
        publish_peers(table)
