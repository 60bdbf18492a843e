import subprocess
import sys

USE = """
from rubricate.cli.startup import defer_unused
defer_unused()
import sys, numpy, scipy.sparse
assert "numpy.f2py.crackfortran" not in sys.modules
numpy.testing.assert_equal(1, 1)
from numpy.testing import assert_allclose
"""


def test_what_is_deferred_is_not_loaded_by_scipy_and_still_works():
    subprocess.run([sys.executable, "-c", USE], check=True)
