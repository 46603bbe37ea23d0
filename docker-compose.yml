# `docker compose up` serves http://localhost:6180, where three bots play the league `exhibition`.
# One runner plays hand-ins; `--scale runner=4` makes that four.
# Settings go in a file .env beside this one: see docs/hosting.md.
name: gnumber

# Docker hands its own proxy settings to every container. They must not apply between these services.
x-no-proxy: &no-proxy
  NO_PROXY: server,localhost,127.0.0.1
  no_proxy: server,localhost,127.0.0.1

x-gnumber: &gnumber
  build: .
  init: true
  environment: *no-proxy
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local # It rotates, so a term's logs cannot fill the disk.

x-bot: &bot
  <<: *gnumber
  restart: on-failure
  volumes: ["bot-tokens:/data"]
  depends_on:
    exhibition: { condition: service_completed_successfully }

services:
  server:
    <<: *gnumber
    restart: unless-stopped
    ports:
      - ${GNUMBER_PUBLISH_HTTP:-127.0.0.1:6180}:6180
      - ${GNUMBER_PUBLISH_TCP:-127.0.0.1:6181}:6181
    volumes: ["data:/data"]
    environment:
      <<: *no-proxy
      # If one of these is empty, the server makes that token and keeps it in the volume.
      GNUMBER_ADMIN_TOKEN: ${GNUMBER_ADMIN_TOKEN:-}
      GNUMBER_RUNNER_TOKEN: ${GNUMBER_RUNNER_TOKEN:-}
      GNUMBER_MEMBERS_ONLY: ${GNUMBER_MEMBERS_ONLY:-false}
      GNUMBER_PUBLIC_URL: ${GNUMBER_PUBLIC_URL:-http://localhost:6180}
      GNUMBER_LOG_FORMAT: ${GNUMBER_LOG_FORMAT:-text}
      GNUMBER_CLASSIC: ${GNUMBER_CLASSIC:-false}
      # SQLite, in the volume, unless PostgreSQL has been given a password.
      GNUMBER_DB: ${GNUMBER_POSTGRES_PASSWORD:+postgres://gnumber@postgres:5432/gnumber}
      PGPASSWORD: ${GNUMBER_POSTGRES_PASSWORD:-}
    healthcheck:
      test: [CMD, gnumber, health, --server, "http://127.0.0.1:6180"]
      interval: 5s
      timeout: 5s
      start_period: 60s
    depends_on:
      postgres: { condition: service_healthy, required: false }

  runner:
    <<: *gnumber
    build: { context: ., target: runner }
    restart: unless-stopped
    deploy: { replicas: "${GNUMBER_RUNNERS:-1}" }
    # The runner puts each bot in a sandbox. That takes no capability and no root, but Docker's defaults forbid it.
    security_opt:
      - no-new-privileges:true
      - seccomp=deploy/runner-seccomp.json # Docker's profile forbids making a namespace.
      - apparmor=unconfined # Docker's profile forbids every mount, even inside such a namespace.
      - systempaths=unconfined # Linux gives a sandbox its own /proc only if no part of the container's is hidden.
    volumes: ["runner-token:/data:ro"]
    environment:
      <<: *no-proxy
      GNUMBER_RUNNER_TOKEN: ${GNUMBER_RUNNER_TOKEN:-}
    entrypoint: [sh, -c]
    command:
      - >-
        export GNUMBER_RUNNER_TOKEN="$${GNUMBER_RUNNER_TOKEN:-$$(cat /data/runner-token)}" &&
        exec gnumber runner --server http://server:6180
    depends_on:
      runner-token: { condition: service_completed_successfully }

  # Copies the runners' token out of the server's volume, which runners must not see, and ends.
  runner-token:
    <<: *gnumber
    volumes: ["data:/server-data:ro", "runner-token:/data"]
    entrypoint: [sh, -c]
    command: ["test ! -f /server-data/runner-token || cp /server-data/runner-token /data"]
    depends_on:
      server: { condition: service_healthy }

  # Creates the bots' league unless it is there, and ends.
  exhibition:
    <<: *gnumber
    volumes: ["data:/data:ro"]
    environment:
      <<: *no-proxy
      GNUMBER_ADMIN_TOKEN: ${GNUMBER_ADMIN_TOKEN:-}
    entrypoint: [sh, -c]
    command:
      - >-
        gnumber league show exhibition --server http://server:6180 2>/dev/null ||
        gnumber league create exhibition --server http://server:6180
        --pace-ms 500 --wildcard 0.05 --bot random --bot level-k --start-when-players 3
    depends_on:
      server: { condition: service_healthy }

  two-stage:
    <<: *bot
    command: bot two-stage --league exhibition --server tcp://server:6181

  trend:
    <<: *bot
    command: bot trend --league exhibition --server tcp://server:6181

  average:
    <<: *bot
    command: bot average --league exhibition --server http://server:6180

  postgres:
    profiles: [postgres]
    image: postgres:17
    restart: unless-stopped
    logging: *logging
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: gnumber
      POSTGRES_DB: gnumber
      # The image will not set a database up with an empty one.
      POSTGRES_PASSWORD: ${GNUMBER_POSTGRES_PASSWORD:-}
    healthcheck:
      # Over TCP, because the image's first start runs a short-lived server on the Unix socket.
      test: [CMD, pg_isready, --dbname, "postgres://gnumber@127.0.0.1:5432/gnumber"]
      interval: 5s
      start_period: 60s

volumes:
  data:
  bot-tokens:
  runner-token:
  postgres:
