from config.demo.kernels import call_kernels
from fieldfare.learners import network_model, small_forests, small_maxents, tree_sums
from fieldfare.ranges import table
from fieldfare.threat import forest


def test_compiling_ahead_reaches_the_slowest_kernels():
    """The demo hides that process's errors, so only this would notice one."""
    call_kernels()

    assert table._measure.signatures
    assert tree_sums._add_blocks.signatures
    assert small_maxents._fit_all.signatures
    assert small_forests._add_forests.signatures
    assert network_model._add_units.signatures
    assert forest._grow.signatures
