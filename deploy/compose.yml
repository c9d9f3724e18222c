# From the checkout, after `partyline setup`: docker compose -f deploy/compose.yml up -d --build
name: partyline

services:
  partyline:
    build: ..
    env_file: ../.env
    environment:
      # Wins over a path in .env, which would be outside the volume.
      PARTY_DATA_DIR: /data
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 15s
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
