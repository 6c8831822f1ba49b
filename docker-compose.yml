# Put OWNER_PASSWORD and APP_PASSWORD (letters and digits) in .env, then: docker compose up
services:
  postgres:
    image: pgvector/pgvector:pg18
    # Failed statements and error details would put customers' words in the log.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c jit=off
    environment:
      POSTGRES_DB: balcao
      POSTGRES_USER: balcao_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=balcao_owner", "--dbname=balcao"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  valkey:
    image: valkey/valkey:9
    command: ["valkey-server", "--save", ""]
    healthcheck:
      test: ["CMD", "valkey-cli", "ping"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  balcao:
    build: .
    init: true
    environment:
      # The owner creates the app's role on the first start.
      DATABASE_ADMIN_URL: postgresql://balcao_owner:${OWNER_PASSWORD}@postgres/balcao
      DATABASE_URL: postgresql://balcao_app:${APP_PASSWORD:?set it in .env}@postgres/balcao
      REDIS_URL: redis://valkey:6379/0
      GEMINI_API_KEY: ${GEMINI_API_KEY:-}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data", "cache:/cache"]
    depends_on:
      postgres: { condition: service_healthy }
      valkey: { condition: service_healthy }
    restart: unless-stopped

volumes:
  postgres:
  data:
  cache:
