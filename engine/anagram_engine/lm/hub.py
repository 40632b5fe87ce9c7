"""A model's files: in a folder, or from the Hugging Face hub and then on disk."""

from collections.abc import Callable
from pathlib import Path

lazy from huggingface_hub import try_to_load_from_cache

from anagram_engine.errors import Unavailable
from anagram_engine.files import DATA

JUDGE_FILE = DATA / "judge.npz"  # its changes to one of the models below

# The default models' commits. The judge is fitted to exact weights, and answers should not drift.
PINNED = {
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "HuggingFaceTB/SmolLM2-1.7B": "effd688a12921b4cc83e3312b6feb579f70f9c71",
}


def fetched[T](name: str, load: Callable[[bool], T]) -> T:
    """`load` is told whether to stay offline. It tries that first, to need no network."""
    try:
        try:
            return load(True)
        except OSError, ValueError:
            return load(False)
    except Exception as error:  # the network, the disk and a damaged file each have their own
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"The model '{name}' could not be loaded: {cause}. Check its name, the network and "
            "the free disk space, or name a folder that holds it."
        ) from error


def revision(name: str) -> str:
    """What tells this model's weights on disk from others', without loading them."""
    if Path(name).is_dir():
        files = sorted(Path(name).iterdir())
        return repr([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    if name in PINNED:
        return PINNED[name]
    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:  # neither a folder nor a hub name, as loading it will report
        config = None
    return Path(config).parent.name if isinstance(config, str) else ""
