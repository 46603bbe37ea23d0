FROM rust:1-slim-bookworm AS build
WORKDIR /source
COPY . .
ARG PROFILE=release
# The cache outlives the build, so an upgrade compiles only what has changed.
RUN --mount=type=cache,target=/compiled \
    cargo install --locked --profile "$PROFILE" --path cli --target-dir /compiled --root /usr/local

# A runner, with the sandbox, every starter's language, and Python's usual packages. Add others here.
FROM rust:1-slim-bookworm AS runner
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap python3 nodejs default-jdk-headless g++ \
        python3-numpy python3-scipy python3-pandas python3-sklearn \
    && rm -rf /var/lib/apt/lists/*
# Debian has no .NET.
COPY --from=mambaorg/micromamba /bin/micromamba /usr/local/bin/
RUN micromamba create --quiet --yes --prefix /opt/dotnet --channel conda-forge dotnet-sdk \
    && micromamba clean --quiet --yes --force-pkgs-dirs \
    && ln -s /opt/dotnet/lib/dotnet/dotnet /usr/local/bin/dotnet
COPY --from=build /usr/local/bin/gnumber /usr/local/bin/
RUN useradd --uid 10001 --create-home gnumber && install -d -o gnumber /data
USER 10001
ENV GNUMBER_HOME=/data XDG_CACHE_HOME=/home/gnumber/.cache
# Builds the Rust SDK now, so that a running container needs no internet.
RUN gnumber runner --prepare
ENTRYPOINT ["gnumber"]
CMD ["runner"]

FROM debian:bookworm-slim AS server
# For a PostgreSQL, or a server, that is reached over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/bin/gnumber /usr/local/bin/
# A new volume takes its owner from this folder.
RUN useradd --uid 10001 --home-dir /data --create-home gnumber
USER 10001
WORKDIR /data
ENV GNUMBER_HOME=/data GNUMBER_HTTP=0.0.0.0:6180 GNUMBER_TCP=0.0.0.0:6181
EXPOSE 6180 6181
ENTRYPOINT ["gnumber"]
CMD ["serve"]
