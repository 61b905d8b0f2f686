"""4,000 seeded mutations of valid files and requests, through a real server."""

from collections import Counter
from io import BytesIO

import grpc
import numpy as np
import pillow_heif
import requests
from PIL import Image

from drawing import encoded, leaf
from leafscope.client import Client, Refusal
from leafscope.v1.gateway_pb2 import DiagnoseRequest
from processes import server


def valid_files():
    image, exif, heic = Image.fromarray(leaf(3, side=48)[0]), Image.Exif(), BytesIO()
    exif[0x0112] = 6
    pillow_heif.from_pillow(image).save(heic)
    return [
        *(encoded(image, kind, exif=exif) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "TIFF")),
        encoded(image.convert("CMYK"), "JPEG", progressive=True),
        encoded(image.convert("P"), transparency=0),
        encoded(image.convert("RGBA"), "TIFF", compression="tiff_lzw"),
        encoded(image, "TIFF", save_all=True, append_images=[image], dpi=(300, 300)),
        encoded(image, "BMP"),
        heic.getvalue(),
    ]


def mutations(originals, count, seed):
    rng = np.random.default_rng(seed)
    for number in range(count):
        content = bytearray(originals[number % len(originals)])
        for _ in range(rng.integers(1, 5)):
            # Most structure lies near the start.
            start = int(len(content) * rng.random() ** 3)
            content[start : start + rng.choice([0, 1, 1, 1, 4, 99])] = rng.bytes(
                rng.choice([0, 1, 1, 4])
            )
        yield bytes(content)


def test_mutations_give_an_answer_or_a_clear_refusal():
    files = valid_files()
    with server() as process, Client(process.address) as client:
        answers = client.diagnose_many(mutations(files, 3000, 0), fast=True)
        codes = Counter(each.error.code if isinstance(each, Refusal) else 0 for each in answers)
        assert set(codes) == {0, 3}
        assert codes.total() == 3000
        assert set(grpc_codes(process.address, files[0])) == {"OK", "INVALID_ARGUMENT"}
        assert set(http_statuses(process.url, files[0])) == {200, 400}
        assert client.diagnose(files[0]).predictions
        process.terminate()
        assert process.wait(30) == 0
    assert "Traceback" not in process.log()


def grpc_codes(address, file):
    options = DiagnoseRequest(image_id="a.jpg", crop="tea", fast=True, max_predictions=2)
    request = (
        options.SerializeToString() + DiagnoseRequest(image={"content": file}).SerializeToString()
    )
    with grpc.insecure_channel(address) as channel:
        call = channel.unary_unary("/leafscope.v1.GatewayService/Diagnose")
        for content in mutations([request], 500, 1):
            yield call.future(content, timeout=30).code().name


def http_statuses(url, file):
    form = {"crop": "tea", "fast": "true", "max_predictions": "2"}
    request = requests.Request("POST", url, data=form, files={"image": ("a.jpg", file)}).prepare()
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    body = request.body.replace(request.headers["Content-Type"].split("=")[1].encode(), b"edge")
    with requests.Session() as session:
        for content in mutations([body], 500, 2):
            yield session.post(
                f"{url}/v1/diagnose", content, headers=headers, timeout=30
            ).status_code
