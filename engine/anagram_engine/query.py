"""What a search is asked, and what it answers."""

from dataclasses import dataclass
from typing import Literal, get_args

from anagram_engine.errors import Refusal

Effort = Literal["quick", "normal", "deep"]
Rank = Literal["best", "natural", "apt"]
Method = Literal["neural", "dfs", "ngram"]
NGramModel = Literal["smoothed", "bigram", "trigram"]
Style = Literal["auto", "word", "person", "handle"]

MAX_COUNT = 100


@dataclass(frozen=True, repr=False)  # no repr: the text may be private
class Query:
    text: str
    count: int = 5
    effort: Effort = "normal"
    rank: Rank = "best"
    method: Method | None = None  # neural, or ngram in a language that has no neural model
    language: str = "en"

    # Steering. Words are given as text, separated by spaces or commas.
    include: str = ""
    exclude: str = ""
    starts_with: str = ""
    max_words: int | None = None
    min_length: int = 1
    names: bool = True

    # method="dfs", with the paper's values. Its K is `count`.
    eta: float = 0.005
    steps: int = 20_000
    bound: bool = True

    # method="ngram". The threshold applies to the two unsmoothed models.
    ngram_model: NGramModel = "smoothed"
    threshold: float = 1e-10

    def __post_init__(self) -> None:
        for name, value, kind in (
            ("effort", self.effort, Effort),
            ("rank", self.rank, Rank),
            ("method", self.method or "neural", Method),
            ("ngram-model", self.ngram_model, NGramModel),
        ):
            if value not in get_args(kind):
                raise Refusal(f"{name} must be one of: {', '.join(get_args(kind))}.")
        if self.ngram_model != "smoothed" and self.method != "ngram":
            raise Refusal("ngram-model applies only to method ngram.")
        if not 1 <= self.count <= MAX_COUNT:
            raise Refusal(f"count must be from 1 to {MAX_COUNT}.")
        if min(self.min_length, self.steps, 1 if self.max_words is None else self.max_words) < 1:
            raise Refusal("max-words, min-length and steps must be at least 1.")
        if not (0 <= self.eta <= 1 and 0 < self.threshold <= 1):
            raise Refusal("eta must be from 0 to 1, and threshold above 0 and at most 1.")


@dataclass(frozen=True, repr=False)  # no repr: it holds the secret
class NameQuery:
    secret: str
    count: int = 5
    style: Style = "auto"
    prefix: str = ""
    seed: int | None = None
    language: str = "en"


@dataclass(frozen=True)
class Answer:
    text: str
    score: float  # higher is better; comparable within one result


@dataclass(frozen=True)
class Rating:
    sense: float  # 1, word salad, to 5, idiomatic
    spark: float  # 0, flat, to 2, really funny or strikingly apt
    harmful: bool  # a search would leave it out


@dataclass(frozen=True)
class Result:
    answers: tuple[Answer, ...]
    complete: bool = True  # false when a deadline cut the search short
    hurried: bool = False  # true when a long queue lowered the effort
