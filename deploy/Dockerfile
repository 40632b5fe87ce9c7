# From the repository's root:
#   docker build -f deploy/Dockerfile -t anagram-bot .
#   docker build -f deploy/Dockerfile -t anagram-bot:cuda --build-arg FLAVOR=cuda .
FROM python:3.15-slim

ARG FLAVOR=cpu
WORKDIR /app

# Dependencies first, so that a change of source reuses this layer. PyPI's torch brings CUDA.
COPY requirements.lock ./
COPY deploy/dependencies.sh pyproject.toml ./
RUN sh dependencies.sh "$FLAVOR"

COPY README.md LICENSE NOTICES.md ./
COPY engine engine
COPY db db
COPY bot bot
RUN pip install --no-cache-dir --no-deps . \
    && useradd --uid 10001 --home-dir /data anagram \
    && install -d -m 700 -o anagram /data

ARG COMMIT=unknown
LABEL org.opencontainers.image.revision=$COMMIT
ENV ANAGRAM_DATA_DIR=/data HF_HOME=/data/models NUMBA_CACHE_DIR=/data/compiled
USER 10001
VOLUME /data
HEALTHCHECK --start-period=1m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9120/livez')"]
ENTRYPOINT ["anagram"]
CMD ["bot"]
