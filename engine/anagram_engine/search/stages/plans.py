"""How wide each stage of a search is."""

from typing import Any, NamedTuple

from anagram_engine.query import Rank


class Plan(NamedTuple):
    endings: int  # kept for each number of letters
    ngram: int  # the trigram beam's width
    rows: int  # tokens in each pass of the neural beam
    judged: int  # tokens that the judge reads of the trigram beam's sentences
    judged_neural: int  # and of the neural beam's; with none, a judged search has no such beam
    polished: int  # and of the leaders' other orders and commas
    rescored: int  # sentences
    guided: int  # the width of the beam that the judge guides, which only long inputs get
    associates: bool = True  # the rescorer says which words suit the input

    def scaled(self, by: float, *stages: str) -> Plan:
        widths: dict[str, Any] = {stage: int(getattr(self, stage) * by) for stage in stages}
        return self._replace(**widths)


# In rising order. Nobody can ask for the first; a long queue falls back on it.
PLANS = {
    "rushed": Plan(400, 100, 12, 80, 0, 0, 0, 0, associates=False),
    "quick": Plan(400, 240, 24, 190, 0, 25, 0, 0, associates=False),
    "normal": Plan(1000, 900, 40, 460, 150, 70, 8, 28),
    "deep": Plan(5000, 4000, 280, 2400, 1000, 400, 30, 160),
}
APT_PLANS = {
    "rushed": Plan(400, 200, 12, 60, 20, 0, 0, 0),
    "quick": Plan(1000, 800, 30, 200, 100, 40, 15, 0),
    "normal": Plan(3000, 3000, 120, 600, 400, 100, 50, 0),
    "deep": Plan(5000, 5000, 400, 2000, 1200, 400, 150, 0),
}
EFFORTS = list(PLANS)
LONG, APT_LONG = 36, 20  # letters; longer inputs take more passes, so they get narrower ones
# Beyond about this many letters there is no table of completions, so a sentence can end only as
# one of the endings does. More of those then gain more than wider passes.
UNTABLED = 24
SHORT = 10  # letters that make so few sentences that the judge needs no neural beam to find them
GPU_WIDENING = 3.0  # of the neural stages


def for_ngrams(effort: str) -> Plan:
    return PLANS[effort]


def for_models(effort: str, rank: Rank, letters: int, has_large_gpu: bool) -> Plan:
    plan = (APT_PLANS if rank == "apt" else PLANS)[effort]
    if letters > UNTABLED:
        plan = plan._replace(endings=int(2.5 * PLANS[effort].endings)).scaled(0.6, "rows")
    else:
        plan = plan._replace(guided=0)
    if letters <= SHORT and rank != "apt":
        plan = plan._replace(judged_neural=0)
    if has_large_gpu:
        plan = plan.scaled(GPU_WIDENING, "judged", "judged_neural", "guided")
    if rank == "apt":  # not widened: its large model fills a GPU's memory
        return plan.scaled(min(APT_LONG / letters, 1) ** 1.5, "ngram", "rows")
    return plan.scaled(min(LONG / letters, 1) * (GPU_WIDENING if has_large_gpu else 1), "rows")
