import pytest

from workbench.browser import new_page


@pytest.fixture
def page():
    with new_page() as page:
        yield page
