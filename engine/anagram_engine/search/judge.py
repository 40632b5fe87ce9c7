"""The learned judge: how much sense, spark and harm an answer has, beside its input.

It is a causal model that reads "Input: the answer." and gives a few numbers at every token, where
a language model would give the next token's chances. `engine/tools/fit_judge.py` fits it.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import regex

from anagram_engine.arrays import Floats
from anagram_engine.language.blocklist import Blocklist, Screen
from anagram_engine.language.lexicon import Lexicon
from anagram_engine.letters import WORD, Phrase, split_words, tidy
from anagram_engine.lm.tokens import CausalModel, Question, Steps, Tree
from anagram_engine.query import Rating

END = "."  # whatever the answer's own mark: given a choice, the judge makes too many questions
_PIECE = regex.compile(f"{WORD.pattern}|[,;:]")


class Trait(IntEnum):
    SENSE = 0  # 1 to 5
    SPARK = 1  # 0 to 2
    HARM = 2  # log odds


# A trait is one output at the end, plus the mean of another over the answer's tokens.
AT_END, THROUGHOUT = np.arange(2 * len(Trait)).reshape(2, -1)
ESTIMATE = 2 * len(Trait)  # the last output: the sense plus spark that a prefix is heading for
OUTPUTS = ESTIMATE + 1

HARMFUL = -2.5  # log odds of harm, above which an answer is left out


def prompt(phrase: Phrase) -> str:
    return f"{phrase.title}:"


def pieces(answer: str, lexicon: Lexicon) -> list[str]:
    """An answer as the judge reads it, whatever its case: its words and commas."""
    return [
        "," if piece in ",;:" else f" {lexicon.written.get(piece, piece)}"
        for piece in _PIECE.findall(tidy(answer).lower())
    ]


def path(tree: Tree, answer: Sequence[str]) -> list[int]:
    """The nodes of an answer in pieces, in a tree whose root ends the prompt."""
    spelled = tree.model.spell([*answer, END])
    return tree.path(tree.root, [token for part in spelled for token in part])[1:]


def risk(answer: str, blocklist: Blocklist) -> float:
    return blocklist.total_risk(split_words(tidy(answer)))


def traits(tree: Tree, paths: Sequence[Sequence[int]], risks: Floats) -> Steps[Floats]:
    """[answers, traits]. The model was fitted to add to each answer's risk, not to know it."""
    nodes, sizes = np.concatenate(paths), np.array(list(map(len, paths)))
    outputs = yield Question(tree, nodes.repeat(OUTPUTS), np.tile(np.arange(OUTPUTS), len(nodes)))
    outputs, ends = outputs.reshape(-1, OUTPUTS), sizes.cumsum()
    mean = np.add.reduceat(outputs[:, THROUGHOUT], ends - sizes) / sizes[:, None]
    found: Floats = outputs[ends - 1][:, AT_END] + mean
    found[:, Trait.HARM] += risks
    return found


def rate(
    model: CausalModel, phrase: Phrase, answers: Sequence[str], screen: Screen, lexicon: Lexicon
) -> Steps[list[Rating]]:
    with Tree(model, prompt(phrase)) as tree:
        paths = [path(tree, pieces(text, lexicon)) for text in answers]
        risks = np.array([risk(text, screen.blocklist) for text in answers])
        found = yield from traits(tree, paths, risks)
    return [
        Rating(
            round(float(row[Trait.SENSE].clip(1, 5)), 2),
            round(float(row[Trait.SPARK].clip(0, 2)), 2),
            bool(row[Trait.HARM] > HARMFUL) or screen.stops(split_words(tidy(text))),
        )
        for text, row in zip(answers, found, strict=True)
    ]
