# Has the proxy get a certificate for BALCAO_URL and serve it to the world. In .env:
#   COMPOSE_FILE=docker-compose.yml:deploy/tls.yml
services:
  proxy:
    environment:
      TLS_SITE: ${BALCAO_URL:?set it to https://HOST in .env}
    ports: ["80:80", "443:443"]
