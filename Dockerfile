FROM rust:1-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path cli --root /usr/local

FROM debian:bookworm-slim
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
