import zipfile

import pytest
from playwright.sync_api import expect

from browsing import PHOTO, add, downloaded, paint, press, start_painting, table, upload
from leafscope.client import Client


def percents(page):
    return [float(row["percent"]) for row in table(page)]


def test_strokes_change_the_measurement_then_the_batch_and_give_a_bundle(open_page, tmp_path):
    page = open_page()
    add(page, upload("a.jpg"), upload("b.jpg"))
    before = percents(page)
    start_painting(page)
    page.get_by_label("Brush size").fill("80")
    more = paint(page, "Lesion", (0.35, 0.5), (0.65, 0.5))
    assert more > before[0] + 1
    assert paint(page, "Healthy", (0.35, 0.5), (0.65, 0.5)) < more
    with page.expect_response("**/diagnose"):
        press(page, "Undo")
    expect(page.locator(".reading")).to_have_text(f"{more}% affected")
    assert paint(page, "Background", (0.35, 0.5), (0.5, 0.5)) != more
    paint(page, "Healthy", (0.55, 0.7), (0.56, 0.7))
    painted, other = table(page)
    assert painted["segmenter"].endswith("+strokes")
    assert float(painted["leaf_coverage_percent"]) < float(other["leaf_coverage_percent"]) - 0.5
    assert float(other["percent"]) == before[1]

    press(page, "Apply to all photos")
    expect(page.locator("#correction")).to_contain_text("too few to check")
    page.reload()
    expect(page.locator("#status")).to_have_text("2 done")
    taught = percents(page)[1]
    assert taught > before[1]
    zipfile.ZipFile(downloaded(page, "Download the taught bundle")).extractall(tmp_path)
    measured = Client(segmenter=tmp_path / "taught").measure(PHOTO)
    assert measured.severity.percent == pytest.approx(taught)

    someone_else = open_page()
    add(someone_else, upload("b.jpg"))
    assert percents(someone_else) == before[1:]
    with page.expect_response("**/diagnose"):
        press(page, "Stop using it")
    expect(page.locator("#status")).to_have_text("2 done")
    assert percents(page)[1] == before[1]
