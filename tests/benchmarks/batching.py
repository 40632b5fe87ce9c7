"""How searches share the machine."""

import statistics
import time

from anagram_engine.engine import Engine
from anagram_engine.executor import Executor, Limits
from anagram_engine.kernels import completions, endings
from anagram_engine.lm.language_model import LanguageModel
from anagram_engine.query import Query
from anagram_engine.search.methods import neural
from anagram_engine.search.stages import lattice
from tests import random_models
from tests.benchmarks.figures import SIZES, spread


def compare(phrases, at_once, random_weights):
    engine = Engine()
    if random_weights:
        random_models.install(engine)
    engine.warm_up(Query(""))
    executor = Executor(Limits(at_once, active=engine.models.at_once, deadline=600))

    def submit(text):
        return executor.submit(text, engine.prepare(Query(text))).future

    for future in list(map(submit, phrases[-at_once:])):  # a GPU plans each shape that it meets
        future.result()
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


def behind_heavy(phrases):
    """Quick searches by themselves, and then each just after four of the heaviest have come in."""
    engine = Engine()
    engine.warm_up(Query(""))
    executor = Executor(Limits(active=engine.models.at_once))

    def submit(user, text, **options):
        return executor.submit(user, engine.prepare(Query(text, **options))).future

    def seconds(text):
        start = time.perf_counter()
        submit("quick", text, effort="quick").result()
        return time.perf_counter() - start

    seconds("warm up the models")
    idle, behind = list(map(seconds, phrases[:10])), []
    for number, text in enumerate(phrases[:10]):
        heavy = [submit(n, SIZES[60][:-1] + n, effort="deep", rank="apt") for n in "hnst"]
        time.sleep(0.4 * number)  # to meet them at each of their stages
        behind.append(seconds(text))
        for future in heavy:
            future.cancel()
    executor.close()
    ratios = [slow / fast for slow, fast in zip(behind, idle, strict=True)]
    figures = {"idle_s": statistics.median(idle), "ratio": statistics.median(ratios)}
    return {name: round(x, 2) for name, x in (figures | {"worst_ratio": max(ratios)}).items()}


def gil(phrases):
    """A search's time outside its models, compiled loops and waits: at most what holds the GIL."""
    engine, spent = Engine(), []
    engine.find(Query("warm up the models"))

    def uncounted(function):
        def run(*arguments):
            start, result = time.perf_counter(), function(*arguments)
            spent[-1] -= time.perf_counter() - start
            return result

        return run

    def one_by_one(*works):
        results = []
        for work in works:
            results.append((yield from work))
        return results

    neural.side_by_side = one_by_one
    for owner, name in [
        (LanguageModel, "answer"),
        (LanguageModel, "encode"),
        (lattice, "offer_moves"),
        (endings, "_extend"),
        (completions, "_fill"),
    ]:
        setattr(owner, name, uncounted(getattr(owner, name)))
    for text in phrases[:30]:
        spent.append(-time.perf_counter())
        engine.find(Query(text))
        spent[-1] += time.perf_counter()
    return spread(spent)
