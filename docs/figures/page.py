"""Takes the screenshot of the web page, with the sample photos on it. It needs Chromium."""

import shutil

from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import server
from docs.figures.places import IMAGES, PHOTOS


def main() -> None:
    with server() as running, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(running.url)
        page.locator("main").wait_for()
        page.set_input_files("#files", sorted(PHOTOS.iterdir()))
        expect(page.locator("#status")).to_have_text("2 done", timeout=60_000)
        page.get_by_role("button", name="Lesions", exact=True).click()
        page.get_by_alt_text("lesions in pink").wait_for()
        page.screenshot(path=IMAGES / "page.png")


if __name__ == "__main__":
    main()
