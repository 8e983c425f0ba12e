from numba.core.caching import CacheImpl

from groupsketch.core.jit import cached_kernel


def double(value):
    return 2 * value


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    assert cached_kernel()(double).stats.cache_path is not None
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])  # each gives up on a read-only folder
    kernel = cached_kernel("int64(int64)")(double)
    assert (kernel(4), kernel.stats.cache_path) == (8, None)
