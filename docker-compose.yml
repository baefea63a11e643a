# Copy .env.example to .env, fill it in, and run: docker compose up --detach --build

x-hipernova: &hipernova
  build: .
  init: true
  restart: unless-stopped
  environment:
    HIPERNOVA_URL: ${HIPERNOVA_URL:?set it in .env}
    HIPERNOVA_SIGNUP: ${HIPERNOVA_SIGNUP:-}
    HIPERNOVA_TIME_ZONE: ${HIPERNOVA_TIME_ZONE:-}
    HIPERNOVA_ACCOUNT_QUOTA_MB: ${HIPERNOVA_ACCOUNT_QUOTA_MB:-}
    HIPERNOVA_MIN_FREE_MB: ${HIPERNOVA_MIN_FREE_MB:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    DATABASE_URL: postgres://hipernova:${POSTGRES_PASSWORD:?set it in .env}@postgres/hipernova
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *hipernova
    command: [hipernova, serve, --no-jobs]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as r; r.urlopen(f"http://127.0.0.1:{os.getenv('PORT', 8000)}/healthz")
      interval: 10s
      timeout: 5s
      start_period: 2m

  worker:
    <<: *hipernova
    command: [hipernova, worker]
    healthcheck:
      test: [CMD, hipernova, migrate, --check]
      interval: 1m
      timeout: 30s
      start_period: 2m

  postgres:
    image: postgres:14-bullseye
    restart: unless-stopped
    environment:
      POSTGRES_USER: hipernova
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    # By default it logs a failed statement whole, with whatever it was saving.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hipernova]
      interval: 5s
      retries: 12

  # It holds only events in flight and rate counts, so it saves nothing.
  redis:
    image: redis:7.0-alpine
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  caddy:
    image: caddy:2.5-alpine
    restart: unless-stopped
    environment:
      HIPERNOVA_URL: ${HIPERNOVA_URL:?set it in .env}
      UPSTREAM: web:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 30s

volumes:
  certificates:
  data:
  postgres:
