# Put OWNER_PASSWORD and APP_PASSWORD (letters and digits) in .env, then: docker compose up
# Balcão's other variables go in .env too. See docs/deployment.md.

x-environment: &environment
  DATABASE_URL: postgresql://balcao_app:${APP_PASSWORD:?set it in .env}@postgres/balcao
  REDIS_URL: redis://valkey:6379/0
  GEMINI_API_KEY: ${GEMINI_API_KEY:-}
  BALCAO_URL: ${BALCAO_URL:-}
  EMAIL_URL: ${EMAIL_URL:-}
  BALCAO_MAIL_FROM: ${BALCAO_MAIL_FROM:-}
  # Blanked, so that what serves requests never holds the owner's password or the backups' keys.
  OWNER_PASSWORD: ""
  DATABASE_ADMIN_URL: ""
  BALCAO_BACKUP_PASSPHRASE: ""
  BALCAO_BACKUP_S3_SECRET_ACCESS_KEY: ""

x-owner: &owner
  <<: *environment
  DATABASE_ADMIN_URL: postgresql://balcao_owner:${OWNER_PASSWORD}@postgres/balcao
  BALCAO_BACKUP_PASSPHRASE: ${BALCAO_BACKUP_PASSPHRASE:-}
  BALCAO_BACKUP_S3_SECRET_ACCESS_KEY: ${BALCAO_BACKUP_S3_SECRET_ACCESS_KEY:-}

x-balcao: &balcao
  build: .
  init: true
  env_file: [{ path: .env, required: false }]
  environment: *environment
  volumes: ["data:/data", "cache:/cache"]
  # The machine itself, for a model server on it. Only Docker Desktop has this name by default.
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    migrate: { condition: service_completed_successfully }
  restart: unless-stopped
  logging: &logging
    driver: local

# The file lies in the container's own /tmp, so no other replica can keep it fresh.
x-pulse: &pulse
  test: ["CMD", "python", "-m", "config.probe", "/tmp/pulse"]
  interval: 10s
  timeout: 10s
  start_period: 90s

x-worker: &worker
  <<: *balcao
  healthcheck: *pulse
  # Replies and deliveries in flight get time to finish.
  stop_grace_period: 40s

services:
  postgres:
    image: pgvector/pgvector:0.8.6-pg18
    # Failed statements and error details would put customers' words in the log.
    command: >-
      postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c jit=off
      -c random_page_cost=1.1 -c max_connections=${POSTGRES_MAX_CONNECTIONS:-200}
    environment:
      POSTGRES_DB: balcao
      POSTGRES_USER: balcao_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 256mb
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=balcao_owner", "--dbname=balcao"]
      interval: 2s
      retries: 30
    stop_grace_period: 60s
    restart: unless-stopped
    logging: *logging

  valkey:
    image: valkey/valkey:9
    command: ["valkey-server", "--save", ""]
    healthcheck:
      test: ["CMD", "valkey-cli", "ping"]
      interval: 2s
      retries: 30
    restart: unless-stopped
    logging: *logging

  # Creates the app's role, migrates, downloads the models and prints the first login.
  migrate:
    <<: *balcao
    command: ["balcao", "prepare", "--quick", "--url", "${BALCAO_URL:-http://127.0.0.1:8000}"]
    environment: *owner
    volumes: &with-backups ["data:/data", "cache:/cache", "${BACKUP_FOLDER:-backups}:/backups"]
    depends_on:
      postgres: { condition: service_healthy }
      valkey: { condition: service_healthy }
    restart: "no"

  web:
    <<: *balcao
    command: ["balcao", "web", "--host", "0.0.0.0", "--port", "8000"]
    environment:
      <<: *environment
      # The proxy alone: the rest of its network includes the gateway, through which strangers come.
      BALCAO_TRUSTED_PROXIES: ${PROXY_NETWORK:-172.30.77}.2${BALCAO_TRUSTED_PROXIES:+,${BALCAO_TRUSTED_PROXIES}}
    networks: [default, front]
    healthcheck:
      <<: *pulse
      test: ["CMD", "python", "-m", "config.probe", "http://127.0.0.1:8000/healthz"]
    deploy: { replicas: "${WEB_REPLICAS:-1}" }

  replies:
    <<: *worker
    command: ["balcao", "worker", "replies", "--pulse", "/tmp/pulse"]
    deploy: { replicas: "${REPLY_REPLICAS:-1}" }

  background:
    <<: *worker
    command: ["balcao", "worker", "background", "--pulse", "/tmp/pulse"]
    deploy: { replicas: "${BACKGROUND_REPLICAS:-1}" }

  outbox:
    <<: *worker
    command: ["balcao", "worker", "outbox", "--pulse", "/tmp/pulse"]
    deploy: { replicas: "${OUTBOX_REPLICAS:-1}" }

  beat:
    <<: *balcao
    command: ["balcao", "beat", "--pulse", "/tmp/pulse"]
    healthcheck: *pulse

  backup:
    <<: *balcao
    command: ["balcao", "backup", "--repeat"]
    environment: *owner
    volumes: *with-backups
    # One if BALCAO_BACKUP_TO is set, and otherwise none.
    deploy: { replicas: "0${BALCAO_BACKUP_TO:+1}" }

  proxy:
    # From 2.11.4 on, Caddy drops api_access_token, the header that gateways log in with.
    image: caddy:2.11.2
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks:
      front: { ipv4_address: "${PROXY_NETWORK:-172.30.77}.2" }
    depends_on:
      web: { condition: service_started }
    healthcheck:
      <<: *pulse
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8000/healthz"]
    restart: unless-stopped
    logging: *logging

networks:
  front:
    ipam:
      config:
        - subnet: ${PROXY_NETWORK:-172.30.77}.0/24
          gateway: ${PROXY_NETWORK:-172.30.77}.1
          # The web replicas get the upper half, so that none takes the proxy's address.
          ip_range: ${PROXY_NETWORK:-172.30.77}.128/25

volumes:
  postgres:
  data:
  cache:
  backups:
  certificates:
