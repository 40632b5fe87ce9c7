"""Neural language models. Everything that imports torch is here; searches see only `tokens`."""
