# From the repository's root: docker build --file deploy/Dockerfile --tag baleen .

FROM node:24-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local/ /usr/local/
WORKDIR /source
COPY . .
RUN cargo xtask package server \
    && mkdir /unpacked \
    && tar --extract --file target/installers/baleen-server_*.tar.gz --directory /unpacked

# `cargo xtask release-check deb` replays this stage in a clean root.
FROM debian:bookworm-slim
# Debian keeps only the latest of each package, so none is pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libtesseract5 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin baleen \
    && install --directory --owner baleen --group baleen --mode 700 /data
COPY --from=build /unpacked/ /usr/local/
# BALEEN_SECRETS says where keys are kept, and holds none.
# hadolint ignore=DL3064
ENV BALEEN_DATA_DIR=/data BALEEN_SECRETS=file HOST=0.0.0.0 PORT=8000
USER 10001:10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=10s CMD ["sh", "-c", "curl --fail --silent --noproxy '*' http://127.0.0.1:$PORT/healthz"]
CMD ["baleen", "serve"]
