"""Does sharing passes pay?"""

import statistics
import time

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoModelForCausalLM, GPT2Config, LlamaConfig

from anagram_engine.engine import Engine
from anagram_engine.executor import Executor, Limits
from anagram_engine.lm.decoders import DECODERS
from anagram_engine.lm.language_model import LanguageModel
from anagram_engine.lm.output import Head
from anagram_engine.models import JUDGE, LARGE, SMALL
from anagram_engine.query import Query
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


def use_random_weights(engine):
    """The tokenizer is learned from the lexicon, so that words take about as many tokens."""
    lexicon, learned = engine.languages["en"].lexicon, ByteLevelBPETokenizer()
    text = (
        f"{word.capitalize()}{f' {word}' * int(frequency + 18) ** 2}"
        for word, frequency in zip(lexicon.words, lexicon.frequency, strict=True)
    )
    learned.train_from_iterator(text, 49152, show_progress=False, special_tokens=["<s>"])
    device = engine.models.device
    for name in *engine.models.names("en"), JUDGE:
        with device:
            network = AutoModelForCausalLM.from_config(ARCHITECTURES[name])
        config = network.config.to_dict() | {"rope_theta": 100_000}
        decoder = DECODERS[config["model_type"]](config, network.state_dict(), device)
        if name == JUDGE:
            weight = torch.randn(OUTPUTS, config["hidden_size"], device=device) / 1000
            bias = torch.full([OUTPUTS], -3.0, device=device)  # so that it finds no harm
            decoder.output = Head(weight, bias)
        engine.models._loaded[name] = LanguageModel(decoder, learned._tokenizer, 0, device)


def compare(phrases, at_once, random_weights):
    engine = Engine()
    if random_weights:
        use_random_weights(engine)
    executor = Executor(Limits(at_once, active=engine.models.at_once))

    def submit(text):
        return executor.submit(text, engine.prepare(Query(text))).future

    submit("warm up the models").result()
    phrases, alone, times = phrases[:at_once], [], []
    for text in phrases:
        start = time.perf_counter()
        alone.append(submit(text).result())
        times.append(time.perf_counter() - start)
    start = time.perf_counter()
    together = [future.result() for future in list(map(submit, phrases))]
    seconds = time.perf_counter() - start
    executor.close()
    texts = [[[a.text for a in result.answers] for result in run] for run in (alone, together)]
    return {
        "device": str(engine.models.device),
        "weights": "random" if random_weights else "real",
        "median_alone_s": round(statistics.median(times), 3),
        "one_after_another_s": round(sum(times), 2),
        "at_once_s": round(seconds, 2),
        "ratio": round(seconds / sum(times), 2),
        "searches_a_second": round(len(phrases) / seconds, 2),
        "same_answers": sum(a == b for a, b in zip(*texts, strict=True)),
    }
