import numpy as np
import pytest
from PIL import Image

from drawing import leaf, saved
from leafscope.classification.service import Classifier
from leafscope.classification.views import BACKGROUND_GREY, views_of
from leafscope.domain.findings import ClassifyOptions
from leafscope.domain.leaves import Leaf
from leafscope.gateway.diagnosis import Pipeline
from leafscope.imaging.decoding import open_photo
from leafscope.models.bundle import SHIPPED, Bundle
from leafscope.models.litert import LiteRTRuntime
from leafscope.severity.service import SeverityMeter
from leafscope_training.classification.cut_outs import random_cut_out
from leafscope_training.classification.examples import training_examples
from leafscope_training.classification.outlines import Outlines
from leafscope_training.classification.views import random_view
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.recipes.recipe import PassRecipe

LABELS = ["no_leaf", "okra/spot"]


class Recording(LiteRTRuntime):
    def run(self, name, images):
        self.images = images
        return super().run(name, images)


def test_validation_and_serving_see_the_same_pixels(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    path = saved(tmp_path / "a.jpg", leaf(4, side=600)[0][:500], "JPEG", exif=exif)
    bundle = Bundle.open(SHIPPED["classifier"])
    pipeline = Pipeline(Classifier(bundle, runtime := Recording(bundle)), SeverityMeter.load())
    pipeline.classify(open_photo(path.read_bytes()), ClassifyOptions(fast=True))
    specimen = Outlines(tmp_path).specimen_of(LabelledPhoto(path, "okra/spot"))
    assert (np.array(views_of(specimen, bundle.manifest.passes[0])) == runtime.images).all()


def test_a_view_has_the_detail_that_its_size_asks_for(tmp_path):
    stripes = np.zeros((600, 600, 3), np.uint8)
    stripes[:, np.arange(600) % 3 == 0] = 255
    photo = LabelledPhoto(saved(tmp_path / "a.png", stripes), "no_leaf", setting="field")
    views = [random_view(photo, 600, np.random.default_rng(seed), []) for seed in range(5)]
    assert np.median([view.std() for view in views]) > 40


@pytest.mark.parametrize("crop", ["okra", "rice"])
def test_cut_outs_vary_and_keep_the_leaf(crop):
    pixels, mask = leaf(4)
    for outline in (mask.clip(0, 1), np.ones_like(mask)):
        rngs = map(np.random.default_rng, range(30))
        views = [random_cut_out(Leaf(pixels, outline), crop, 64, rng) for rng in rngs]
        assert len({view.tobytes() for view in views}) == 30
        assert min(np.mean(view != BACKGROUND_GREY) for view in views) > 0.3


@pytest.fixture
def augmented(tmp_path):
    path = saved(tmp_path / "a.png", leaf(4)[0])
    photos = [LabelledPhoto(path, "okra/spot", setting="lab")] * 90
    photos += [LabelledPhoto(path, "okra/spot", setting="field")] * 5 + [
        LabelledPhoto(path, "no_leaf")
    ]
    settings = {"augment": True, "field_repeats": 3, "per_class": 60}
    return training_examples(
        photos, LABELS, PassRecipe(network="", size=64, epochs=1, **settings), 0
    )


def test_an_epoch_caps_lab_photos_repeats_field_ones_and_adds_drawn_non_leaves(augmented):
    targets = [augmented.draw(n, np.random.default_rng(n))[1] for n in range(len(augmented))]
    assert np.bincount(targets).tolist() == [1 + 1, 60 + 15]


@pytest.mark.parametrize("index", [0, 76], ids=["photo", "drawn"])
def test_a_view_depends_only_on_its_seed(augmented, index):
    views = [augmented.draw(index, np.random.default_rng(n % 20))[0].tobytes() for n in range(40)]
    assert views[:20] == views[20:]
    assert len(set(views)) > 15
