# The stand-in as an image, for clusters that cannot pull tensorflow/serving. It has that image's
# version of TensorFlow and nothing of Leafscope, so it shows that a published model loads there.
# That TensorFlow has no build for Python 3.14.
ARG BASE_IMAGE=python:3.11-slim-bookworm
FROM ${BASE_IMAGE}
ARG TENSORFLOW=2.20.0
# Only the modules that the stand-in imports are compiled.
RUN pip install --quiet --no-cache-dir --no-compile "tensorflow-cpu==$TENSORFLOW" && \
    pip install --quiet --no-cache-dir --no-compile --no-deps "tensorflow-serving-api==$TENSORFLOW" && \
    python -c "import tensorflow_serving.apis.prediction_log_pb2"
COPY stand_in.py /usr/local/bin/tensorflow_model_server
