"""Numba, set up once: cached on disk, and typed as the plain function."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be reordered and fused so that they vectorise. Infinities keep their meaning.
_FAST = {"reassoc", "contract", "nsz", "arcp"}
_CHECKED_NUMBA = (0, 68)  # the latest with which `quick_cache` is known to work


def kernel(function: F) -> F:
    """Compile a loop that NumPy cannot vectorise. `function.py_func` is the plain Python.

    Keep to plain loops. Assigning an array to a slice adds two seconds to the first run, and one
    call such as `argmax` or `nonzero` makes every run import SciPy's linear algebra.
    """
    compiled = numba.njit(
        function, nogil=True, fastmath=_FAST, error_model="numpy", no_cfunc_wrapper=True
    )
    try:
        if not numba.config.DISABLE_JIT:
            _keep_on_disk(compiled)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        _Notice.remedy = "To keep them for later runs, set NUMBA_CACHE_DIR to a writable folder."
    return cast(F, compiled)


def inner(function: F) -> F:
    """A loop that only kernels call. It compiles sooner, as Python needs no way into it."""
    return cast(F, register_jitable(fastmath=_FAST, error_model="numpy")(function))


def _keep_on_disk(compiled: Any) -> None:
    """A later Numba may have changed its private parts, so it gets its own, slower cache."""
    if numba.version_info.short <= _CHECKED_NUMBA:
        from stores.support.quick_cache import QuickCache

        compiled._cache = QuickCache(compiled.py_func)
    else:
        compiled.enable_caching()


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the first wait. Loading from the cache is not a compilation, and says nothing."""

    given = False
    remedy = "Later runs will reuse them."

    def on_start(self, _: Any) -> None:
        if not self.given:
            self.given = True
            logging.getLogger("acorns").warning(
                f"Compiling numerical loops for this machine. {self.remedy}"
            )

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _Notice())
