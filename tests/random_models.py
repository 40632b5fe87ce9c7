"""The default models' architectures with random weights, for a machine that can download none."""

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoModelForCausalLM, GPT2Config, LlamaConfig

from anagram_engine.lm.decoders import DECODERS
from anagram_engine.lm.language_model import LanguageModel
from anagram_engine.lm.output import Head
from anagram_engine.models import JUDGE, LARGE, SMALL
from anagram_engine.search.judge import OUTPUTS


def smol(width, inner, layers, heads, shared_heads):
    return LlamaConfig(
        vocab_size=49152,
        hidden_size=width,
        intermediate_size=inner,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        num_key_value_heads=shared_heads,
        tie_word_embeddings=True,
    )


ARCHITECTURES = {
    SMALL[0]: GPT2Config(n_layer=6),
    SMALL[1]: smol(576, 1536, 30, 9, 3),
    JUDGE: smol(576, 1536, 15, 9, 3),
    LARGE[0]: GPT2Config(),
    LARGE[1]: smol(2048, 8192, 24, 32, 32),
}


def network(name, device):
    """In the type that the real one is stored in."""
    config = ARCHITECTURES[name]
    stored = torch.bfloat16 if config.model_type == "llama" else torch.float32
    with torch.device(device):
        return AutoModelForCausalLM.from_config(config, dtype=stored).eval()


def tokenizer(lexicon):
    """Learned from the lexicon, so that words take about as many tokens as with a real one."""
    learned = ByteLevelBPETokenizer()
    text = (
        f"{word.capitalize()}{f' {word}' * int(frequency + 18) ** 2}"
        for word, frequency in zip(lexicon.words, lexicon.frequency, strict=True)
    )
    learned.train_from_iterator(text, 49152, show_progress=False, special_tokens=["<s>"])
    return learned._tokenizer


def decoder(network, device):
    config = network.config.to_dict() | network.config.to_dict().get("rope_parameters", {})
    return DECODERS[config["model_type"]](config, network.state_dict(), torch.device(device))


def install(engine):
    spelling, device = tokenizer(engine.languages["en"].lexicon), engine.models.device
    for name in *engine.models.names("en"), JUDGE:
        made = decoder(network(name, device), device)
        if name == JUDGE:
            weight = torch.randn(OUTPUTS, ARCHITECTURES[name].hidden_size) / 1000
            made.output = Head(made.place, weight, torch.full([OUTPUTS], -3.0))  # so, no harm
        engine.models._loaded[name] = LanguageModel(made, spelling, 0)
