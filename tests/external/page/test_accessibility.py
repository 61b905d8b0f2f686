"""Runs axe-core, whose axe.min.js AXE names, on every state of the page.

With PAGE_SCREENSHOTS set to a folder, each state's light and dark screenshots are saved there.
"""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import (
    DESKTOP,
    DIAGNOSE,
    PHONE,
    PLANT,
    SHEET,
    add,
    finding,
    paint,
    press,
    start_painting,
    upload,
)
from proxy import HANG

RUN_AXE = """async (options) => (await axe.run(options)).violations
    .flatMap(({ id, impact, nodes }) => nodes.map(({ html }) => `${impact} ${id}: ${html}`))"""


def states(page, proxy, answer):
    """Take the page through its states, and give the name of each."""
    yield "empty"
    proxy.replies[DIAGNOSE] = lambda call: HANG
    add(page, upload("leaf.jpg"), status="0 done, 1 to go")
    yield "working"
    press(page, "Stop")
    proxy.replies[DIAGNOSE] = lambda call: (401, "application/json", "{}")
    press(page, "Try again")
    page.get_by_label("API key").wait_for()
    proxy.replies["/v1/model"], model = proxy.replies[DIAGNOSE], proxy.replies["/v1/model"]
    page.get_by_label("API key").fill("wrong")
    press(page, "Use this key")
    page.get_by_text("That key is wrong").wait_for()
    yield "key"
    proxy.replies |= {DIAGNOSE: answer, "/v1/model": model}
    press(page, "Use this key")
    page.get_by_alt_text("lesions in pink").wait_for()
    yield "diseased"
    start_painting(page)
    paint(page, "Lesion", (0.4, 0.4), (0.6, 0.45))
    paint(page, "Healthy", (0.4, 0.6), (0.55, 0.6))
    press(page, "Apply to all photos")
    page.locator("#correction").wait_for()
    yield "painting"
    press(page, "Stop using it")
    for count, name in enumerate(("healthy", "no_leaf", "uncertain"), start=2):
        add(page, upload(f"{name}.jpg"), status=f"{count} done")
        yield name
    page.get_by_text("Guesses and measurements").click()
    press(page, "Point out the leaf")
    yield "picking"
    proxy.replies[PLANT] = lambda call: {"plant": finding("diseased")}
    with page.expect_file_chooser() as chooser:
        press(page, "Add another photo")
    chooser.value.set_files(upload("8.jpg"))
    page.get_by_text("From 2 photos").wait_for()
    page.get_by_text("What it is mistaken for").click()
    page.get_by_text("How sure it is").click()
    yield "plant"
    add(page, upload("bad.jpg", b"text"), status="5 done, 1 refused")
    page.get_by_text("Options").click()
    page.select_option("#scale-kind", "dpi")
    page.fill("#scale", "300")
    yield "refused"
    page.get_by_text("Options").click()
    add(page, upload("sheet.jpg", SHEET), status="6 done, 1 refused")
    expect(page.locator(".leaves")).to_be_visible()
    yield "sheet"


@pytest.mark.parametrize("name", ["phone", "desktop"])
def test_no_state_has_an_accessibility_fault_or_scrolls_sideways(name, open_page, proxy, mocked):
    device = {"phone": PHONE, "desktop": DESKTOP}[name]
    page, faults = open_page(device), set()
    page.evaluate(Path(os.environ["AXE"]).read_text("utf-8"))
    for state in states(page, proxy, mocked):
        for scheme, options in {"dark": {"runOnly": ["color-contrast"]}, "light": {}}.items():
            page.emulate_media(color_scheme=scheme)
            faults |= set(page.evaluate(RUN_AXE, options))
            if folder := os.environ.get("PAGE_SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{name}-{scheme}-{state}.png")
        if page.evaluate("document.documentElement.scrollWidth") > device["viewport"]["width"]:
            faults.add(f"{state} scrolls sideways")
    assert not faults, "\n".join(sorted(faults))
