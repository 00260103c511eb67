"""python -m benchmarks.speed [gaps | matrix | NAME ...]

Names of gaps, or of shapes and interfaces, print those alone and leave the docs as they are.
"""

import sys

from benchmarks.harness import print_table, publish
from benchmarks.speed.gaps import GAPS, gaps
from benchmarks.speed.matrix import INTERFACES, matrix
from benchmarks.speed.tables import SHAPES

asked = sys.argv[1:] or ["gaps", "matrix"]
if unknown := set(asked) - {"gaps", "matrix", *GAPS, *SHAPES, *INTERFACES}:
    sys.exit(f"Unknown: {sorted(unknown)}. Choose from {[*GAPS, *SHAPES, *INTERFACES]}.")
names, shapes, interfaces = (
    [each for each in known if each in asked] for known in (GAPS, SHAPES, INTERFACES)
)
if "gaps" in asked:
    publish("speed-gaps", *gaps(list(GAPS)))
if "matrix" in asked:
    publish("speed-matrix", *matrix(list(SHAPES), INTERFACES))
if names:
    print_table("", *gaps(names))
if shapes or interfaces:
    print_table("", *matrix(shapes or list(SHAPES), interfaces or INTERFACES))
