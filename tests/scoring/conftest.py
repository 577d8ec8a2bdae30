import warnings

import pytest


@pytest.fixture(autouse=True)
def numeric_warnings_fail():
    """A division by zero or the mean of nothing must be handled, not printed."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield
