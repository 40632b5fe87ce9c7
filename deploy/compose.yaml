# DISCORD_TOKEN and any ANAGRAM_* settings go in .env at the repository's root.
#   docker compose -f deploy/compose.yaml up -d
#   docker compose -f deploy/compose.yaml -f deploy/compose.cuda.yaml up -d
name: anagram

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    volumes:
      - data:/data
    # Bounded, as Discord resets the token of a bot that connects 1,000 times in a day.
    # Docker resumes it after a reboot only under unless-stopped, which has no such bound.
    restart: on-failure:100
    stop_grace_period: 15s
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
