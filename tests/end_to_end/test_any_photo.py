"""Photos as people really save them, and files that only look like photos."""

import csv
import json
import os
import resource
import shutil
import signal
import struct
import subprocess
import zlib
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageCms

from calls import post
from drawing import SAMPLE, encoded
from leafscope.client import Client
from leafscope.imaging import read, resize
from leafscope.messages.results import as_json
from processes import COMMAND, invoke, results


def saved_in_every_way(pixels, leaf):
    """`leaf` is true on the leaf, for the files whose background is transparent."""
    image, exif, heic = Image.fromarray(pixels), Image.Exif(), BytesIO()
    exif[0x0112] = 6
    pillow_heif.from_pillow(image).save(heic, quality=90)
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    hidden = np.where(leaf[..., None], pixels, np.uint8([120, 70, 30]))
    return {
        "progressive": encoded(image, "JPEG", quality=90, progressive=True),
        "cmyk": encoded(image.convert("CMYK"), "JPEG", quality=90),
        "mpo": encoded(image, "MPO", quality=90, save_all=True, append_images=[image.convert("L")]),
        "sideways": encoded(np.rot90(pixels), "JPEG", quality=90, exif=exif),
        "large": encoded(resize(pixels, 2100, 2100), "JPEG", quality=90),
        "palette": encoded(image.quantize()),
        "alpha": encoded(np.dstack([hidden, leaf * np.uint8(255)])),
        "16-bit": cv2.imencode(".png", pixels[..., ::-1] * np.uint16(257))[1].tobytes(),
        "profile": encoded(pixels[..., ::-1], icc_profile=swapped),
        "heic": heic.getvalue(),
        **{kind: encoded(image, kind, quality=90) for kind in ("AVIF", "WEBP")},
        **{kind: encoded(image, kind) for kind in ("TIFF", "BMP")},
    }


def test_one_leaf_saved_in_every_way_gets_one_answer_from_every_interface(
    tmp_path, client, address, url
):
    expected = client.diagnose(SAMPLE, include_mask=True)
    pixels = read(SAMPLE)
    leaf = np.asarray(Image.open(BytesIO(expected.mask_png)).resize(pixels.shape[1::-1])) > 0
    for name, content in saved_in_every_way(pixels, leaf).items():
        (tmp_path / f"{name}.jpg").write_bytes(content)
    found = results("diagnose", tmp_path, through=invoke)
    assert len(found) == 14
    for result in found:
        name = result["image_id"]
        # Close rivals may change places, so the best label need only stay among the likeliest.
        likeliest = [each["label"] for each in result["predictions"]]
        assert expected.predictions[0].label in likeliest, name
        assert abs(result["severity"]["percent"] - expected.severity.percent) <= 1.5, name

    # Every interface shares one decoder. These two need a plugin of it, and their metadata.
    by_name = {result["image_id"]: result for result in found}
    with Client(address) as remote:
        for name in (f"{tmp_path}/heic.jpg", f"{tmp_path}/sideways.jpg"):
            assert json.loads(as_json(remote.diagnose(name))) == by_name[name]
            answer = post(url, "diagnose", Path(name).read_bytes(), image_id=name)
            assert answer.json() == by_name[name]


def png_of_900_megapixels():
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 30_000, 30_000, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes(30_000 * 3751), 1))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")


def test_under_a_memory_cap_bad_files_are_refused_and_the_rest_answered(tmp_path):
    files = {
        "megapixels": png_of_900_megapixels(),
        "empty": b"",
        "not an image": b"<!doctype html><title>404</title>",
        "cut short": SAMPLE.read_bytes()[: SAMPLE.stat().st_size // 2],
    }
    for number, content in enumerate([*files.values(), SAMPLE.read_bytes()]):
        (tmp_path / f"{number}.jpg").write_bytes(content)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (4 * 10**9, 4 * 10**9))

    *refused, answered = results("diagnose", tmp_path, status=1, preexec_fn=cap)
    assert all(
        cause in each["error"]["message"] for cause, each in zip(files, refused, strict=True)
    )
    assert answered["predictions"]


def test_odd_names_stay_text_and_each_gets_its_own_overlay(tmp_path):
    names = [
        "a.jpg",
        "a.JPG",
        "a.png",
        "[red]x\n\x1b[2J.jpg",
        os.fsdecode(b"caf\xe9.jpg"),
        "葉 #1.jpg",
    ]
    for name in names:
        shutil.copy(SAMPLE, tmp_path / name)
    for _ in range(2):
        found = results("severity", tmp_path, "--method", "otsu", "--overlay", tmp_path)
        assert len(found) == len(names)
    assert len(list(tmp_path.iterdir())) == 2 * len(names)
    assert all((tmp_path / name).read_bytes() == SAMPLE.read_bytes() for name in names)


def test_ctrl_c_keeps_what_was_done(tmp_path):
    command = [
        COMMAND,
        "diagnose",
        *[SAMPLE] * 2000,
        "--fast",
        "--json",
        "--csv",
        tmp_path / "out.csv",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = [process.stdout.readline() for _ in range(3)]
        process.send_signal(signal.SIGINT)
        printed += process.stdout.readlines()
    assert process.returncode == 130
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert len(printed) <= len(rows) < 2000
    assert all(row["outcome"] and not row["error"] for row in rows)
