"""How the innermost kernels are compiled."""

from numba import njit

# For a kernel that allocates nothing. It counts no references, so slicing an array or passing one
# on costs nothing, and it compiles sooner.
lean_kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
