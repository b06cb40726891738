import re

import pytest


@pytest.fixture(scope="module")
def show(browser):
    """Opens HTML, checking that it asks for no other file, runs nothing and has no broken picture."""

    def opened(html):
        page, requests = browser.new_page(offline=True), []
        page.on("request", lambda request: requests.append(request.url))
        page.set_content(html)
        assert [url for url in requests if not url.startswith("data:")] == []
        assert page.title() != "ran"
        assert page.locator("script, unk, b").count() == 0
        assert not re.search(
            "nan|inf", "".join(page.locator("path").evaluate_all("all => all.map(p => p.getAttribute('d'))"))
        )
        return page

    return opened
