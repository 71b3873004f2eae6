# Untried: no Docker engine was at hand when this was written. See README.md beside it.
# From the repository's root: docker build -f docs/deploy/Dockerfile -t roombrowser .

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build

FROM debian:bookworm-slim
# tini reaps Chrome's helpers. socat is for the Chrome pods of kubernetes.yaml.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates chromium chromium-sandbox ffmpeg socat tini \
      fonts-liberation fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 roombrowser \
 && install -d -o roombrowser -g roombrowser -m 700 /data
COPY --from=build /src/roombrowser /usr/local/bin/
USER 1000
ENV ROOMBROWSER_HOME=/data/home ROOMBROWSER_WORKSPACE=/data/workspace ROOMBROWSER_HEADLESS=1
VOLUME /data
EXPOSE 7420
ENTRYPOINT ["tini", "--", "roombrowser"]
CMD ["serve", "--listen", ":7420"]
