import pytest
from playwright.sync_api import expect

from browsing import DIAGNOSE, PHOTO, PLANT, SHEET, add, finding, press, table, upload

HOSTILE = "=<img src=x onerror=document.title='owned'>.jpg"


def tab_to(page, name):
    for _ in range(60):
        focused = page.evaluate(
            "document.activeElement.ariaLabel ?? document.activeElement.innerText"
        )
        if focused == name:
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    return pytest.fail(f"Tab does not reach {name}")


def test_the_real_models_answer_by_keyboard(open_page, client):
    page, expected = open_page(), client.diagnose(PHOTO)
    with page.expect_file_chooser() as chooser:
        tab_to(page, "Choose photos")
    chooser.value.set_files([upload(HOSTILE), upload("bad.jpg", b"text")])
    expect(page.locator("#status")).to_have_text("1 done, 1 refused")
    card = page.locator("article")
    expect(card).to_contain_text(expected.reason or expected.predictions[0].display_name)
    expect(card).to_contain_text(f"{expected.severity.percent:.1f}%")
    expect(card.locator(".name")).to_have_text(HOSTILE)
    with page.expect_download() as download:
        tab_to(page, "Photos CSV")
    assert f"\n'{HOSTILE}," in download.value.path().read_text("utf-8")
    tab_to(page, HOSTILE)
    page.keyboard.press("ArrowUp")
    expect(card).to_contain_text("bad.jpg is not an image")
    tab_to(page, "Remove")
    expect(page.locator("#status")).to_have_text("1 done")
    assert page.title() == "Leafscope"


def test_a_phone_shows_the_picture_and_the_answer_first(phone):
    expect(phone.get_by_role("button", name="Take a photo")).to_be_visible()
    phone.set_input_files("#camera", upload("x" * 120))
    for first in (phone.get_by_alt_text("lesions in pink"), phone.locator(".headline")):
        expect(first).to_be_in_viewport(ratio=0.99)
    assert phone.evaluate("[document.documentElement.scrollWidth, scrollY]") == [360, 0]
    expect(phone.locator(".signs")).to_contain_text("Brown spots with rings")
    expect(phone.locator(".signs")).to_contain_text("model-written")
    expect(phone.locator(".signs dt")).to_have_text("Tomato mold")
    press(phone, "Why")
    expect(phone.get_by_alt_text("bright parts")).to_be_visible()


def test_bars_are_named_and_mean_what_they_show(page):
    add(page, upload("31.jpg"))
    share = page.get_by_role("meter", name="Share of the leaf area")
    expect(share).to_have_attribute("aria-valuenow", "31")
    expect(page.get_by_role("meter")).to_have_count(1)
    expect(page.get_by_text("Late stage")).to_have_css("color", "rgb(179, 38, 30)")
    page.get_by_text("How sure it is").click()
    expect(page.get_by_role("meter", name="Chance of Tomato mold")).to_be_visible()
    expect(page.locator(".chance")).to_have_text(["Tomato blight96%", "Tomato mold4%"])
    add(page, upload("healthy.jpg"), status="2 done")
    assert page.locator("article").inner_text().lower().count("healthy ") == 1


def test_nothing_of_an_uncertain_result_reads_as_a_finding(page):
    add(page, upload("a.jpg"))
    page.set_input_files("#files", upload("uncertain.jpg"))
    expect(page.locator("article h2")).to_have_text("Cannot tell")
    assert not any(word in page.inner_text("article").lower() for word in ("healthy", "%", "stage"))
    assert "healthy" not in page.inner_text("#batch").lower()
    page.get_by_text("Guesses and measurements").click()
    expect(page.locator("article")).to_contain_text("These are not findings")
    expect(page.locator("article")).not_to_contain_text("stage")
    row = table(page)[1]
    assert [row[name] for name in ("label", "stage", "membership_healthy")] == ["", "", ""]


def test_when_unsure_it_asks_for_the_crop_the_leaf_and_another_photo(phone, proxy, recorded):
    proxy.replies[PLANT] = lambda call: {"plant": finding("diseased")}
    add(phone, upload("uncertain.jpg"))
    phone.get_by_label("This photo's crop").select_option("tomato")
    press(phone, "Use this crop")
    expect(phone.locator(".about")).to_contain_text("Crop named: tomato")

    press(phone, "Point out the leaf")
    stage = phone.locator(".stage").bounding_box()
    phone.tap(".stage", position={"x": 0.4 * stage["width"], "y": 0.6 * stage["height"]})
    press(phone, "Diagnose this leaf")
    expect(phone.locator(".about")).to_contain_text("part of the photo")
    region = proxy.calls_to(DIAGNOSE)[-1].text("region")
    left, top, right, bottom = map(int, region.split(","))
    centre = (left + right) / 2 / recorded["width"], (top + bottom) / 2 / recorded["height"]
    assert centre == pytest.approx((0.4, 0.6), abs=0.02)

    with phone.expect_file_chooser() as chooser:
        press(phone, "Add another photo")
    chooser.value.set_files(upload("uncertain.jpg", PHOTO + b" "))
    expect(phone.locator(".headline")).to_contain_text("From 2 photos of this plant")
    expect(phone.locator("article h2")).to_have_text("Tomato blight")
    (call,) = proxy.calls_to(PLANT)
    assert (call.text("crop"), call.fields["region"]) == ("tomato", [region.encode(), b""])

    expect(phone.locator(".about .name")).to_have_text("uncertain (2).jpg")
    press(phone, "Remove")
    expect(phone.locator("article h2")).to_have_text("Cannot tell")


def test_a_sheets_leaves_are_zoomed_to_and_picked_by_keyboard(page, proxy, recorded_sheet):
    add(page, upload("sheet.jpg", SHEET))
    expect(page.locator("article h2")).to_have_text("Tomato blight, on 2 of 3 leaves")
    expect(page.locator(".leaves tbody th")).to_have_text(["3", "1", "2"])
    tab_to(page, "Photo")
    expect(page.locator(".labels span")).to_have_text(["1", "2", "3"])
    tab_to(page, "Zoom in")
    expect(page.locator(".frame")).to_have_css("--zoom", "1.5")
    tab_to(page, "Zoom to leaf 3")
    expect(page.locator("rect.chosen")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".labels span").first).not_to_be_in_viewport()
    expect(page.get_by_label("Zoom to leaf 3")).to_be_focused()

    tab_to(page, "Change or correct")
    tab_to(page, "Point out the leaf")
    for key in ["ArrowRight"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".about")).to_contain_text("part of the photo")
    left, _, right, _ = map(int, proxy.calls_to(DIAGNOSE)[-1].text("region").split(","))
    assert (left + right) / 2 == pytest.approx(0.7 * recorded_sheet["width"], abs=2)


def test_a_sheet_names_each_of_its_diseases_and_the_scale_of_its_grade(page, proxy, mocked):
    def mixed(call):
        reply = mocked(call)
        reply["diagnosis"]["leaves"][1]["predictions"].reverse()
        reply["diagnosis"]["severity"] |= {"rule": "coffee", "grade": "high"}
        return reply

    proxy.replies[DIAGNOSE] = mixed
    add(page, upload("sheet.jpg", SHEET))
    expect(page.locator(".headline")).to_contain_text("Also found: Maize rust.")
    expect(page.locator(".stage-name")).to_have_text("Late stage")
    expect(page.locator(".measurement")).to_contain_text("The coffee scale calls this grade “high”")
