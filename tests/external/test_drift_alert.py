"""Photos replayed through a server that a real Prometheus watches with the chart's drift alert."""

import json
import random
from itertools import dropwhile

import yaml

from drawing import ROOT
from leafscope.client import Client
from leafscope_training.dataset.manifest import read_manifest
from processes import eventually, server
from prometheus_server import prometheus

FILES = ROOT / "charts" / "leafscope" / "files"
PHOTOS = 60


def chart_file(name):
    return (FILES / name).read_text().replace("$selector", "job='replay'")


def test_another_crop_fires_the_alert_and_lab_photos_do_not(data, tmp_path):
    photos = read_manifest(data)
    lab = [x.path for x in photos if x.split == "test" and x.setting == "lab"]
    chilli = sorted(data.glob("new-crop/test/**/*.*"))

    rules = yaml.safe_load(chart_file("alerts.yaml"))["groups"][0]["rules"]
    (rule,) = [each | {"for": "2s"} for each in rules if each["alert"] == "LeafscopeDrift"]
    (tmp_path / "rules").write_text(json.dumps({"groups": [{"name": "drift", "rules": [rule]}]}))
    panels = json.loads(chart_file("dashboard.json"))["panels"]
    _, *row = dropwhile(lambda each: each["title"] != "Drift", panels)
    unusual, *others = [panel["targets"][0]["expr"] for panel in row]

    def replay(paths, total):
        """Send photos, and wait until the rule has been evaluated on all of them."""
        list(client.diagnose_many(random.Random(0).sample(paths, PHOTOS)))
        eventually(lambda: values("min(leafscope_drift_rank_count offset 3s)") == [total])
        print(f"unusual shares after {total} photos: {values(f'sort({unusual})')}")

    with server("--metrics-port", 0) as process:
        target = {
            "targets": [process.metrics.removeprefix("http://")],
            "labels": {"component": "gateway"},
        }
        with (
            prometheus(tmp_path, "replay", [target], [tmp_path / "rules"]) as values,
            Client(process.address) as client,
        ):
            eventually(lambda: values("up") == [1])
            replay(lab, PHOTOS)
            assert not values("max_over_time(ALERTS[1h])")
            replay(chilli, 2 * PHOTOS)
            eventually(lambda: values("ALERTS{alertstate='firing', measure='distance'}"))
            assert all(map(values, others))
