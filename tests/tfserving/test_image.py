"""What the images hold, so that a model is published offline and loads where it is served."""

import re

import yaml

from drawing import ROOT
from leafscope_training.networks.downloads import PINS


def test_every_trunk_that_a_bundle_can_have_is_pinned_and_so_is_in_the_full_image():
    networks = ROOT / "training" / "leafscope_training" / "networks"
    source = "".join(each.read_text() for each in networks.glob("*.py"))
    assert set(re.findall(r'"((?:timm|facebook|google)/[\w.-]+)"', source)) == set(PINS)


def test_the_stand_ins_image_has_the_tensorflow_of_the_charts_tf_serving():
    values = yaml.safe_load((ROOT / "charts" / "leafscope" / "values.yaml").read_text())
    dockerfile = (ROOT / "tests" / "tfserving" / "Dockerfile").read_text()
    assert f"ARG TENSORFLOW={values['tfserving']['image']['tag']}\n" in dockerfile
