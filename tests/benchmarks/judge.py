"""Judge how natural an anagram generator's answers are.

Each row of a run is {"input": ..., "results": [{"text": ...}, ...], "seconds": ...}.
The first five results of each input count.

An answer's score is its log probability as a sentence, averaged over two models that
the product does not use, minus half the log frequency of its words. Higher is better.
An input with nothing to score gets FLOOR, as the paper gives a failure its lowest mark.
"""

import json
import math
import re
import statistics

import torch
from platformdirs import user_cache_path
from transformers import AutoModelForCausalLM, AutoTokenizer
from wordfreq import word_frequency

JUDGES = ("openai-community/gpt2-medium", "HuggingFaceTB/SmolLM2-360M")
CACHE = user_cache_path() / "anagram-judge.json"
FLOOR = -40.0
TOP = 5
BATCH = 32


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+(?:'[a-z]+)?", text.lower().replace("’", "'"))


def letters(text: str) -> list[str]:
    return sorted(re.findall("[a-z]", text.lower()))


def is_cheap(answer: str, phrase: str) -> bool:
    """Is it the input reordered or respaced, or does it repeat a word or keep a long one?"""
    said = words(answer)
    in_order = [re.sub("[^a-z]", "", text.lower()) for text in (answer, phrase)]
    if sorted(said) == sorted(words(phrase)) or in_order[0] == in_order[1]:
        return True
    repeated = any(len(word) > 2 and said.count(word) > 1 for word in said)
    kept = {word.rstrip("s") for word in words(phrase) if len(word) > 3}
    return repeated or any(word.rstrip("s") in kept for word in said if len(word) > 3)


def as_sentence(text: str) -> str:
    text = text[0].upper() + text[1:]
    return text if text[-1] in ".!?" else text + "."


@torch.inference_mode()
def log_probabilities(name: str, sentences: list[str]) -> list[float]:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).eval()
    start = [tokenizer.bos_token_id, *tokenizer.encode("\n", add_special_tokens=False)]
    totals = []
    for at in range(0, len(sentences), BATCH):
        batch = sentences[at : at + BATCH]
        rows = [start + tokenizer.encode(s, add_special_tokens=False) for s in batch]
        width = max(map(len, rows))
        ids = torch.tensor([row + [0] * (width - len(row)) for row in rows])
        steps = model(ids).logits.log_softmax(-1)[:, :-1].gather(2, ids[:, 1:, None])
        totals += [
            steps[i, len(start) - 1 : len(row) - 1].sum().item() for i, row in enumerate(rows)
        ]
    return totals


def score_all(texts: set[str]) -> dict[str, float]:
    known = json.loads(CACHE.read_text()) if CACHE.exists() else {}
    new = sorted({as_sentence(text) for text in texts} - known.keys(), key=len)
    if new:
        by_judge = [log_probabilities(name, new) for name in JUDGES]
        known |= {s: statistics.fmean(marks) for s, *marks in zip(new, *by_judge, strict=True)}
        CACHE.parent.mkdir(parents=True, exist_ok=True)
        CACHE.write_text(json.dumps(known))
    return {
        text: known[as_sentence(text)]
        - 0.5 * sum(math.log(word_frequency(word, "en", minimum=1e-7)) for word in words(text))
        for text in texts
    }


def summarise(rows: list[dict]) -> dict[str, object]:
    shown = [(row["input"], [r["text"] for r in row.get("results", [])[:TOP]]) for row in rows]
    wrong = sum(letters(text) != letters(phrase) for phrase, texts in shown for text in texts)
    fair = [
        [text for text in texts if letters(text) == letters(phrase) and not is_cheap(text, phrase)]
        for phrase, texts in shown
    ]
    score = score_all({text for texts in fair for text in texts})
    marks = [[max(score[text], FLOOR) for text in texts] or [FLOOR] for texts in fair]
    seconds = sorted(row["seconds"] for row in rows if "seconds" in row)
    return {
        "inputs": len(rows),
        "answered": sum(map(bool, fair)),
        "with_five": sum(len(texts) == TOP for _, texts in shown),
        "not_anagrams": wrong,
        "best_of_5": round(statistics.fmean(map(max, marks)), 2),
        "first": round(statistics.fmean(m[0] for m in marks), 2),
        "median_s": round(statistics.median(seconds), 3),
        "slowest_s": round(seconds[-1], 3),
    }
