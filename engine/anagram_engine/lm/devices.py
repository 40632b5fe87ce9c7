"""Which device the models run on, and what it has to offer."""

import logging
from typing import NamedTuple

import torch

from anagram_engine.errors import Unavailable

log = logging.getLogger(__name__)

Device = torch.device


class Hardware(NamedTuple):
    device: Device
    passed_over: str  # why a GPU that is there is not used, if so
    free_gib: float  # before any model is loaded
    precision: tuple[bool, bool]  # whether it gets bfloat16, and whether bytes


def survey(name: str) -> Hardware:
    device, passed_over = choose(name)
    return Hardware(
        device, passed_over, free_gib(device), (has_bfloat16(device), gains_from_bytes(device))
    )


def choose(name: str) -> tuple[Device, str]:
    """The device and, if `auto` passed over a GPU, why."""
    if name != "auto":
        return _tried(name), ""
    gpu = torch.accelerator.current_accelerator(check_available=True)
    try:
        return _tried(gpu.type if gpu else "cpu"), ""
    except Unavailable as error:
        log.warning("%s Using the CPU.", error)
        return Device("cpu"), str(error)


def _tried(name: str) -> Device:
    """A card that this build of torch has no code for shows that only when it must compute."""
    try:
        square = torch.ones(8, 8, device=name)
        (square @ square).sum().item()
    except (RuntimeError, AssertionError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Unavailable(f"The device '{name}' cannot be used: {cause}.") from error
    return square.device


def free_gib(device: Device) -> float:
    """Of a CUDA card, which other programs may be using too."""
    return torch.cuda.mem_get_info(device)[0] / 2**30 if device.type == "cuda" else 0


def has_bfloat16(device: Device) -> bool:
    """Does it multiply in bfloat16 natively? One that emulates it is slower that way."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def gains_from_bytes(device: Device) -> bool:
    """An x86 CPU multiplies bytes faster than floats. With bfloat16, converting eats the gain."""
    is_x86 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))
    return is_x86 and torch.backends.mkldnn.is_available() and not has_bfloat16(device)


def is_out_of_memory(error: Exception) -> bool:
    """MPS says so only in its message."""
    return isinstance(error, RuntimeError) and "out of memory" in str(error)
