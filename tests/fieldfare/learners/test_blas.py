import scipy.linalg  # noqa: F401 (loads the BLAS libraries)
from threadpoolctl import threadpool_info, threadpool_limits

from fieldfare.learners.blas import single_threaded_blas


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_holds_until_the_last_of_two_overlapping_users_leaves():
    with threadpool_limits(2):
        before = blas_threads()
        first, second = single_threaded_blas(), single_threaded_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        during = blas_threads()
        second.__exit__(None, None, None)
        assert (during, blas_threads()) == ({1}, before)
