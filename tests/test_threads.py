import os
import subprocess
import sys

LATER_IMPORT = """
import numpy, threadpoolctl
from forsetiml.threads import one_thread

with one_thread():
    pass
import scipy.linalg

threadpoolctl.threadpool_limits(2)
with one_thread():
    pools = threadpoolctl.threadpool_info()
print(*{pool["num_threads"] for pool in pools})
"""


def test_a_library_that_is_loaded_later_gets_one_thread_too():
    settings = {name: each for name, each in os.environ.items() if "NUM_THREADS" not in name}
    said = subprocess.check_output([sys.executable, "-c", LATER_IMPORT], env=settings, text=True)
    assert said.split() == ["1"]
