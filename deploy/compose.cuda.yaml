# Add this to compose.yaml on a host with an NVIDIA GPU and its container toolkit.
services:
  bot:
    build:
      args:
        FLAVOR: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
