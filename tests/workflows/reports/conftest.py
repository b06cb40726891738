import re
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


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
