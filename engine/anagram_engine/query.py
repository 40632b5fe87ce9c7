"""What a search is asked, and what it answers."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from anagram_engine import options
from anagram_engine.errors import Refusal
from anagram_engine.options import About

Effort = Literal["quick", "normal", "deep"]
Rank = Literal["best", "natural", "apt"]
MethodName = Literal["neural", "dfs", "ngram"]  # the files in search/methods
NGramModel = Literal["smoothed", "bigram", "trigram"]
Style = Literal["auto", "word", "person", "handle"]
Separator = Literal["_", ".", "none"]
Gender = Literal["any", "feminine", "masculine"]

USUAL_COUNT, MAX_COUNT = 5, 100
Count = Annotated[int, About("How many to show.", least=1, most=MAX_COUNT)]

Words = partial(About, is_words=True)  # separated by spaces or commas
Research = partial(About, is_research=True)


@dataclass(frozen=True, repr=False)  # no repr: the text may be private
class Query:
    text: Annotated[str, About("The name or phrase to rearrange, up to 60 letters.")]
    count: Count = USUAL_COUNT
    effort: Annotated[Effort, About("How long to search.")] = "normal"
    rank: Annotated[
        Rank, About("best has sense and spark; natural only reads well; apt comments on your text.")
    ] = "best"
    method: Annotated[  # None is neural, or ngram in a language that has no neural model
        MethodName | None,
        Research("neural is the default; dfs and ngram are the two published methods."),
    ] = None
    language: Annotated[str, About("The language of the answers.")] = "en"

    include: Annotated[str, Words("Words that must appear, anywhere.")] = ""
    exclude: Annotated[str, Words("Words that must not appear.")] = ""
    starts_with: Annotated[str, Words("The first word or words.")] = ""
    max_words: Annotated[int | None, About("The most words in an answer.", least=1)] = None
    min_length: Annotated[int, About("The fewest letters in a word.", least=1)] = 1
    names: Annotated[bool, About("Whether proper names may appear.")] = True

    # The defaults from here on are the papers'.
    eta: Annotated[
        float,
        Research("For dfs: the threshold on a word's probability times its length squared.", 0, 1),
    ] = 0.005
    steps: Annotated[int, Research("For dfs: the most prefixes to visit.", least=1)] = 20_000
    bound: Annotated[bool, Research("For dfs: whether to prune by branch and bound.")] = True
    ngram_model: Annotated[
        NGramModel, Research("For ngram: smoothed trigrams, or the paper's unsmoothed models.")
    ] = "smoothed"
    threshold: Annotated[
        float,
        Research("For an unsmoothed model: the probability under which a prefix is dropped.", 0, 1),
    ] = 1e-10

    def __post_init__(self) -> None:
        options.check(self)
        if self.ngram_model != "smoothed" and self.method != "ngram":
            raise Refusal("ngram-model applies only to method ngram.")
        if not self.threshold:
            raise Refusal("threshold must be above 0.")


@dataclass(frozen=True, repr=False)  # no repr: it holds the secret
class NameQuery:
    secret: Annotated[str, About("The phrase to hide. Only you see it.")]
    count: Count = USUAL_COUNT
    style: Annotated[
        Style,
        About("word is velorim, person is a real name such as Nora Blake, handle is mira_voldet."),
    ] = "auto"
    prefix: Annotated[str, About("A letter or letters to start with.")] = ""
    seed: Annotated[int | None, About("The same number gives the same names.")] = None
    language: Annotated[str, About("The language that the names should sound like.")] = "en"
    first: Annotated[str, About("The given name to use.")] = ""
    parts: Annotated[int | None, About("How many parts a name has.", least=1, most=8)] = None
    separator: Annotated[Separator | None, About("What stands between a handle's parts.")] = None
    gender: Annotated[Gender, About("Which way the given name leans.")] = "any"


@dataclass(frozen=True, repr=False)
class SolveQuery:
    letters: Annotated[str, About("The letters. ? or _ is a blank; (5,4) gives word lengths.")]
    pattern: Annotated[str, About("Known letters, with ? for the others, such as r??a????.")] = ""
    lengths: Annotated[str, About("The lengths of the answer's words, such as 5,4.")] = ""
    partial: Annotated[bool, About("Find words from only some of the letters too.")] = False
    names: Annotated[bool, About("Whether proper names may appear.")] = False
    count: Annotated[int, About("How many to show.", least=1, most=1000)] = 25
    language: Annotated[str, About("The language of the answers.")] = "en"


@dataclass(frozen=True)
class Answer:
    text: str
    score: float  # higher is better; comparable within one result


@dataclass(frozen=True)
class Near:
    """An anagram of the input with one letter more or less."""

    text: str
    added: str
    removed: str


@dataclass(frozen=True)
class Solution(Answer):
    blanks: str  # the letters that the blanks became


@dataclass(frozen=True)
class Solutions:
    answers: tuple[Solution, ...]
    total: int  # answers that the harm rules stop are taken off it only as they are reached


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
