"""The best sentence so far against time, all scored by the paper's objective."""

import time
from contextlib import closing, suppress

import numpy as np
from matplotlib.figure import Figure

from anagram_engine.engine import Engine
from anagram_engine.lm import tokens
from anagram_engine.query import Query

METHODS = {
    "default search": {},
    "dfs with branch and bound": {"method": "dfs"},
    "dfs without": {"method": "dfs", "bound": False},
}
UNANSWERED = -60.0


def trace(engine, query, seconds):
    """When each sentence first stood among the answers."""
    search, seen, start = engine.prepare(query), {}, time.perf_counter()
    with closing(search.steps()) as steps, suppress(StopIteration):
        ask = next(steps)
        while time.perf_counter() - start < seconds:
            seen = {a.text: time.perf_counter() - start for a in search.best()} | seen
            ask = steps.send(ask and ask.model.answer([ask])[0])
    return {answer.text: time.perf_counter() - start for answer in search.best()} | seen


def plot(phrases, picture, seconds):
    engine = Engine()
    engine.warm_up(Query(""))
    model, times = (
        engine.models.causal(engine.models.names("en")[0]),
        np.geomspace(0.05, seconds, 200),
    )
    figure, figures = Figure(figsize=(7, 4), layout="constrained"), {}
    axes = figure.subplots()
    for label, options in METHODS.items():
        curves = np.full((len(phrases), len(times)), UNANSWERED)
        for curve, phrase in zip(curves, phrases, strict=True):
            for text, when in trace(engine, Query(phrase, **options), seconds).items():
                with tokens.Tree(model) as tree:
                    sentence = model.encode([text if text[-1] in "?!" else f"{text}."])
                    (score,) = tokens.run(tokens.sequence_scores(tree, tree.root, sentence))
                np.maximum(curve, score, out=curve, where=times >= when)
        mean = curves.mean(axis=0)
        axes.step(times, mean, where="post", label=label, ls="--" if "without" in label else "-")
        figures[label] = {
            "answered": int((curves[:, -1] > UNANSWERED).sum()),
            "final": round(mean[-1], 1),
            "seconds_to_0.8_of_its_gain": round(
                times[np.argmax(mean - UNANSWERED >= 0.8 * (mean[-1] - UNANSWERED))], 2
            ),
        }
    axes.set(xscale="log", xlabel="seconds", ylabel="log probability of the best sentence")
    axes.set_title(f"Mean of {len(phrases)} phrases; no answer counts as {UNANSWERED:.0f}")
    axes.legend()
    figure.savefig(picture, dpi=110)
    return figures
