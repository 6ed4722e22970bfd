# docker build --build-arg COMMIT=$(git rev-parse --short=12 HEAD) -t tan-ntm .
# docker run --rm --gpus all -v tan-ntm-data:/data -v tan-ntm-runs:/app/runs tan-ntm
# docs/reproducing.md has the rest.

# CUDA 12.9 with cuDNN 9.10: the last of each that runs on a V100.
ARG BASE=nvidia/cuda:12.9.1-cudnn-runtime-ubuntu24.04
# hadolint ignore=DL3006
FROM ${BASE}

# Ubuntu withdraws superseded packages, so a pin here would break the build within months.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY . .

# NVIDIA's wheels are the set that TensorFlow asks for. The base lacks the compiler among them.
# The image's user cannot write compiled modules, so they are made here.
ENV PIP_NO_CACHE_DIR=1 UV_COMPILE_BYTECODE=1
RUN (bash reproduce/launch.sh install || (cat .venv.log && false)) \
    && .venv/bin/python -m pip install -r requirements-gpu.txt \
    && useradd --uid 10001 --no-create-home --home-dir /tmp tan \
    && chmod -R a+rX /app/reproduce /app/baselines /app/benchmarks /app/tan_ntm_tf /app/*.* \
    && install -d -m 1777 /data /app/runs

ARG COMMIT=unknown
# `--user` may name someone without a home, and Keras and matplotlib write to one.
ENV HOME=/tmp TAN_NTM_DATA=/data TAN_NTM_COMMIT=${COMMIT} PATH=/app/.venv/bin:${PATH}
USER 10001
VOLUME ["/data", "/app/runs"]
CMD ["bash", "reproduce/table2.sh"]
