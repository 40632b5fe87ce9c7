"""Settings that torch and the hub's client read only from the environment, as they are imported."""

import os

DEFAULTS = {
    # Otherwise the hub's client calls home even for files on disk, and waits 3 s for no answer.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # oneDNN keeps compiled code for each batch size that it meets: by default, some 200 MB of it.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64",
    "LRU_CACHE_CAPACITY": "64",
}
# Seconds. The hub's client fails to connect with a timeout over 24 days, as some set for "never".
LONGEST_TIMEOUT = 86_400


def set_defaults() -> None:
    for name, value in DEFAULTS.items():
        os.environ.setdefault(name, value)
    if int(os.environ.get("HF_HUB_ETAG_TIMEOUT") or 0) > LONGEST_TIMEOUT:
        os.environ["HF_HUB_ETAG_TIMEOUT"] = str(LONGEST_TIMEOUT)
