#!/bin/sh
# Turns BALCAO_URL, given as TLS_SITE, into a site address for Caddy, then runs the arguments.
set -eu

# To Caddy a trailing slash is a path, and it answers every other path with an empty 200.
TLS_SITE=$(printf %s "$TLS_SITE" | tr -d '[:space:]' | tr '[:upper:]' '[:lower:]')
export TLS_SITE="${TLS_SITE%/}"

case "${TLS_SITE##*:}" in
  *[!0-9]*) case "$TLS_SITE" in https:*) port=443 ;; *) port=80 ;; esac ;;
  *) port=${TLS_SITE##*:} ;;
esac
if [ "$port" != 80 ] && [ "$port" != "$PUBLIC_PORT" ]; then
  echo "BALCAO_URL uses port $port, which is not published. Put PUBLIC_PORT=$port in .env." >&2
  exit 1
fi

exec "$@"
