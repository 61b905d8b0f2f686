# Two images. `serving`, the default, is tagged TAG and has no TensorFlow. `full` is tagged TAG-full:
#   docker build -t leafscope:TAG .
#   docker build -t leafscope:TAG-full --target full [--build-arg GPU=1] .
# The base needs Python 3.14, with venv.
ARG BASE_IMAGE=python:3.14-slim-trixie

FROM ${BASE_IMAGE} AS base
# No single licence covers an image, so the label names those that limit its use the most.
LABEL org.opencontainers.image.title="Leafscope" \
    org.opencontainers.image.licenses="Apache-2.0 AND GPL-2.0-or-later AND GPL-3.0-or-later AND LGPL-2.1-or-later AND LGPL-3.0-or-later AND LicenseRef-Leafscope-weights" \
    org.opencontainers.image.description="Leafscope's code is Apache-2.0. This image also holds GPL and LGPL libraries (x265, libheif, libde265, FFmpeg and the base system), and weights under their data's terms, some non-commercial. See docs/deploying.md."
# The host :: takes both IPv4 and IPv6.
ENV VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH HOME=/tmp LEAFSCOPE_HOST=::
WORKDIR /opt/leafscope
RUN useradd --uid 10001 --no-create-home --home-dir /tmp leafscope
COPY docs/images/synthetic-leaf.jpg ./sample.jpg
ENTRYPOINT ["leafscope"]
CMD ["serve"]

FROM base AS dependencies
ARG PIP_INDEX_URL
ARG UV_DEFAULT_INDEX
# The root file system is read-only in the chart, so bytecode is compiled now.
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_CONSTRAINT=/opt/leafscope/constraints.txt \
    SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt PATH=$PATH:/opt/installer/bin
COPY pyproject.toml constraints.txt ./
RUN python3 -m venv /opt/installer && \
    /opt/installer/bin/pip install --quiet --no-cache-dir -c constraints.txt uv && \
    python3 -m venv --without-pip "$VIRTUAL_ENV" && \
    uv pip install --quiet -r pyproject.toml

FROM dependencies AS full
ARG UV_DEFAULT_INDEX
ARG GPU
ARG HF_HUB_DISABLE_XET
ARG HF_HUB_DOWNLOAD_TIMEOUT
ARG HF_HUB_ETAG_TIMEOUT
ENV HF_HUB_CACHE=/opt/leafscope/pretrained HF_HUB_DISABLE_TELEMETRY=1 RAY_USAGE_STATS_ENABLED=0
# GKE mounts the GPU's driver here, and leaves it to the image to look.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
# Every pretrained network, so that pods can train, publish and transfer style with no downloads.
COPY training/leafscope_training/networks/pretrained.txt ./
RUN uv pip install --quiet -r pyproject.toml --extra train --extra tfserving ${GPU:+--extra=gpu} && \
    while read -r repository revision _; do \
        hf download --quiet "$repository" config.json model.safetensors --revision "$revision" || exit 1; \
    done < pretrained.txt && \
    chown -R 10001 "$HF_HUB_CACHE" && find /tmp -mindepth 1 -delete
COPY . .
RUN uv pip install --quiet --no-deps . && \
    HF_HUB_OFFLINE=1 leafscope export classifier --repository /opt/leafscope/models && \
    find /tmp -mindepth 1 -delete
USER 10001:10001

FROM dependencies AS installed
ARG UV_DEFAULT_INDEX
COPY . .
RUN uv pip install --quiet --no-deps .

FROM base AS serving
COPY --from=installed /opt/venv /opt/venv
USER 10001:10001
EXPOSE 50051 50080
