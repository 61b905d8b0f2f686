import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from drawing import SAMPLE, encoded
from leafscope.classification.service import Classifier
from leafscope.client import Doubt, InvalidInputError, Outcome
from leafscope.domain.findings import ClassifyOptions
from leafscope.domain.leaves import Specimen
from leafscope.errors import UnavailableError
from leafscope.imaging import read


def chart():
    figure, buffer = Figure(), io.BytesIO()
    figure.subplots().fill_between(range(9), [0, 3, 5, 6, 6, 5, 4, 2, 0], color="green")
    figure.savefig(buffer, format="png")
    return buffer.getvalue()


def screenshot():
    page = Image.new("RGB", (700, 400), "white")
    text = "Tomato early blight: spray every seven days.\n" * 14
    ImageDraw.Draw(page).multiline_text((12, 8), text, "darkgreen", font_size=22)
    return encoded(page)


NON_LEAVES = {
    "white": encoded(Image.new("RGB", (300, 300), "white")),
    "green": encoded(Image.new("RGB", (300, 300), (70, 130, 50))),
    "noise": encoded(np.random.default_rng(0).integers(0, 256, (300, 300, 3), np.uint8)),
    "chart": chart(),
    "screenshot": screenshot(),
}


@pytest.mark.parametrize("options", [{}, {"fast": True}, {"crop": "tomato"}], ids=str)
@pytest.mark.parametrize("name", NON_LEAVES)
def test_a_non_leaf_gets_no_answer(client, name, options):
    result = client.classify(NON_LEAVES[name], **options)
    assert result.outcome in (Outcome.OUTCOME_NO_LEAF, Outcome.OUTCOME_UNCERTAIN)
    assert result.reason
    assert result.predictions


def test_a_greyscale_leaf_gets_no_answer(client):
    result = client.classify(encoded(read(SAMPLE)[..., 1]))
    assert result.doubt == Doubt.DOUBT_POOR_PHOTO
    assert result.outcome != Outcome.OUTCOME_DISEASED


def test_predictions_are_ranked_and_sum_to_one(client):
    chances = [each.probability for each in client.classify(SAMPLE, max_predictions=99).predictions]
    assert len(chances) == len(client.describe_model().labels) == 76
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1, abs=1e-4)


def test_fast_stops_after_the_quick_pass(client):
    assert client.classify(NON_LEAVES["chart"]).passes == ["quick", "deep"]
    assert client.classify(NON_LEAVES["chart"], fast=True).passes == ["quick"]


@pytest.mark.parametrize(
    ("hint", "crop"),
    [("MAIZE", "corn"), ("Paddy", "rice"), (" orange ", "citrus"), ("Aloe Vera", "aloe_vera")],
)
def test_a_wrong_hint_by_any_name_gives_doubt_not_a_wrong_answer(client, hint, crop):
    result = client.classify(SAMPLE, crop=hint)
    assert {each.crop for each in result.predictions} == {crop}
    assert result.outcome == Outcome.OUTCOME_UNCERTAIN


def test_an_unknown_crop_is_refused_with_the_list(client):
    with pytest.raises(InvalidInputError, match=r"'okra'; it knows .*apple, banana"):
        client.classify(SAMPLE, crop="okra")


@pytest.mark.parametrize(("typed", "meant"), [("tomatoe", "tomato"), ("Maiz", "corn")])
def test_a_mistyped_crop_is_refused_with_the_nearest(client, typed, meant):
    with pytest.raises(InvalidInputError, match=f"did you mean {meant}"):
        client.classify(SAMPLE, crop=typed)


def test_labels_carry_their_facts(client):
    labels = {each.label: each for each in client.describe_model().labels}
    assert labels["potato/late_blight"].pathogen == "Phytophthora infestans"
    assert labels["potato/late_blight"].lesion_area_applies
    assert not labels["tomato/mosaic_virus"].lesion_area_applies
    assert not labels["aloe_vera/leaf_rot"].answerable
    assert labels["potato/late_blight"].cause == "oomycete"
    assert "underside" in labels["tomato/spider_mite"].signs
    assert "tomato/late_blight" in labels["potato/late_blight"].look_alikes


def test_the_description_lists_crops_with_their_other_names(client):
    crops = {each.crop: each.other_names for each in client.describe_model().crops}
    assert len(crops) == 17
    assert "maize" in crops["corn"]


def test_only_this_models_own_findings_are_combined():
    classifier, options = Classifier.load(), ClassifyOptions()
    finding = classifier.classify(Specimen(read(SAMPLE)), options)
    assert classifier.combine([finding, finding], options).predictions == finding.predictions
    with pytest.raises(UnavailableError, match="send the photos again"):
        classifier.combine([finding, replace(finding, model="another/1")], options)
    with pytest.raises(InvalidInputError, match="evidence"):
        classifier.combine([finding, replace(finding, evidence=(1.0,))], options)
