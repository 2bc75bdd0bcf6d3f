name: baleen

services:
  baleen:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      # This machine only. Docker's published ports bypass the host's firewall.
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    env_file:
      - path: baleen.env
        required: false
    restart: unless-stopped
    stop_grace_period: 30s
    # Collects the processes that a crashed parser leaves.
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
