# Has the proxy get a certificate for BALCAO_URL and serve it to the world. In .env:
#   COMPOSE_FILE=docker-compose.yml:deploy/tls.yml
services:
  proxy:
    command: sh /start-proxy.sh caddy run --config /etc/caddy/Caddyfile --adapter caddyfile
    environment:
      TLS_SITE: ${BALCAO_URL:?set it to https://HOST in .env}
      PUBLIC_PORT: ${PUBLIC_PORT:-443}
    ports: ["80:80", "${PUBLIC_PORT:-443}:${PUBLIC_PORT:-443}"]
    volumes: ["./deploy/start-proxy.sh:/start-proxy.sh:ro"]

networks:
  # Without IPv6 here, Docker relays IPv6 visitors from the gateway, and they count as one address.
  front:
    enable_ipv6: true
    ipam:
      # This list replaces the one in docker-compose.yml, so it repeats the IPv4 subnet.
      config:
        - subnet: ${PROXY_NETWORK:-172.30.77}.0/24
          gateway: ${PROXY_NETWORK:-172.30.77}.1
          ip_range: ${PROXY_NETWORK:-172.30.77}.128/25
        - subnet: ${PROXY_NETWORK_IPV6:-fd5b:a1ca:77::/64}
