"""Keeping the numerical libraries to one thread."""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    """It reaches the libraries that are loaded already."""
    limit: AbstractContextManager[object] = _libraries(len(sys.modules)).limit(limits=1)
    return limit


@lru_cache(1)
def _libraries(_modules: int) -> ThreadpoolController:
    """Finding them takes as long as a small audit, and only an import brings a new one."""
    return ThreadpoolController()
