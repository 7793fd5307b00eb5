import pytest


@pytest.fixture(autouse=True)
def only_stored_games(without_plots):
    """No test in this folder looks at a picture."""
