# docker compose -f deploy/compose.yaml up --build --detach
# docker compose -f deploy/compose.yaml exec api deathdeck keys create my-app
name: deathdeck

x-deathdeck: &deathdeck
  build: ..
  environment: &settings
    DEATHDECK_REDIS_URL: redis://redis:6379
  depends_on:
    redis:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 15s
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  api:
    <<: *deathdeck
    command: [api]
    environment:
      <<: *settings
      # Whatever comes through the published port seems to come from the network's gateway.
      DEATHDECK_TRUSTED_PROXIES: 172.16.83.1
    # Only this machine can connect. Put a proxy with TLS in front: see nginx.conf.
    # Keep it on loopback, since whoever reaches this port can claim any address.
    ports: ["127.0.0.1:8000:8000"]
    ulimits:
      nofile: 65536

  worker:
    <<: *deathdeck
    command: [worker]
    healthcheck:
      disable: true

  # It has no password, so it publishes no port.
  redis:
    image: redis:8.8
    command: [redis-server, /etc/redis.conf, --protected-mode, "no"]
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - matches:/data
    healthcheck:
      # redis-cli exits with 0 on an error reply, such as LOADING, unless it has -e.
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      start_period: 5m
    restart: unless-stopped

networks:
  default:
    ipam:
      # Fixed, so that the API can name the gateway. It is outside Docker's own pools.
      config:
        - subnet: 172.16.83.0/24
          gateway: 172.16.83.1

volumes:
  matches:
