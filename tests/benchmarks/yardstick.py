"""The seconds that this machine takes for a fixed piece of model work.

Time targets are stated in yardsticks, so that they hold on a faster, slower or busier
machine: run this just before and after a benchmark and divide.
"""

import statistics
import time

import torch
from transformers import AutoModelForCausalLM


@torch.inference_mode()
def yardstick() -> float:
    model = AutoModelForCausalLM.from_pretrained(
        "distilbert/distilgpt2", dtype=torch.float32
    ).eval()
    tokens = torch.arange(100, 612).view(64, 8)
    times = []
    for _ in range(6):
        start = time.perf_counter()
        model(tokens, use_cache=False)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])
