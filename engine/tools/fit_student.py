"""Teach the judge's student, on what the trigram beam finds for the labelled inputs."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from labels import Label
from safetensors.torch import load_file
from torch import Tensor, nn
from tqdm import tqdm

from anagram_engine.arrays import Floats, Ints
from anagram_engine.engine import Engine
from anagram_engine.kernels import ngrams, student
from anagram_engine.kernels.ngrams import EDGE
from anagram_engine.language.languages import Language
from anagram_engine.language.lexicon import RAREST, Lexicon
from anagram_engine.letters import split_words
from anagram_engine.lm.hub import PINNED
from anagram_engine.lm.tokens import Tree, run
from anagram_engine.models import JUDGE, SMALL
from anagram_engine.query import Query
from anagram_engine.search import judge, puzzle, steering
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.sentences import piece, trigram_scores, trimmed
from anagram_engine.search.stages import ranking, trigram_beam
from anagram_engine.search.stages.association import of_words
from anagram_engine.search.stages.plans import PLANS

WIDTH, HIDDEN = 96, 384
SEARCHED = 1500  # inputs
HEARD = 1500  # letters of answers that the judge reads for each input
OWN_FINDS = 0.75  # share of the lessons that the last student steers, to bring up its errors
EPOCHS, LESSONS = 8, 12  # LESSONS in a step
LEARNING_RATE = 3e-3
LABEL_MERIT = 10, 12, -20  # for each `Trait`, on about the scale of `ranking.merit`
RESTRAINT = 0.03  # on the recurrent part, so that all it can goes to the bonuses: endings see those


class Lesson(NamedTuple):
    """Some anagrams of one input."""

    words: Ints  # [answers, places] in the lexicon, padded with EDGE
    trigram: Floats
    association: Floats
    merit: Floats


def lessons(engine: Engine, texts: Iterable[str], chance: np.random.Generator) -> Iterator[Lesson]:
    english = engine.languages["en"]
    place = {word: at for at, word in enumerate(english.lexicon.words)}
    for query in map(Query, texts):
        problem = puzzle.build(query, steering.read(query, english), english).with_usual_bonuses()
        with Tree(engine.models.causal(SMALL[1])) as tree:
            association = run(of_words(problem, tree))
        if not len(rows := _examples(problem, association, chance)):
            continue
        sentences = [row[row != EDGE].tolist() for row in rows]
        said = [[piece(problem, word, False) for word in words] for words in sentences]
        with Tree(engine.models.causal(JUDGE), judge.prompt(problem.steering.phrase)) as tree:
            paths = [judge.path(tree, answer) for answer in said]
            traits = run(judge.traits(tree, paths, problem.total_risks(rows)))
        yield Lesson(
            np.array([place[word] for word in problem.words])[rows],
            trigram_scores(problem, rows),
            association[rows].sum(axis=1),
            ranking.merit(traits, ranking.WEIGHTS["best"]),
        )


def labelled(rated: Iterable[Label], english: Language) -> Iterator[Lesson]:
    """Labels as lessons. The student reads no punctuation, and no word outside the lexicon."""
    lexicon, groups = english.lexicon, defaultdict(list)
    place = {word.lower(): at for at, word in enumerate(lexicon.words)}
    for label in rated:
        said = split_words(label.answer.lower())
        if all(word in place for word in said):
            groups[label.input].append((label, [place[word] for word in said]))
    for group in groups.values():
        rows = np.full((len(group), max(len(words) for _, words in group)), EDGE)
        for row, (_, words) in zip(rows, group, strict=True):
            row[: len(words)] = words
        trigram = [ngrams.log_probability(lexicon.ngrams, [*words, EDGE]) for _, words in group]
        marks = np.array([label[2:] for label, _ in group])
        yield Lesson(rows, np.array(trigram), np.zeros(len(rows)), marks @ LABEL_MERIT)


def _examples(problem: Puzzle, association: Floats, chance: np.random.Generator) -> Ints:
    if chance.random() < OWN_FINDS:
        problem = problem.with_student()
    noise = chance.normal(0, 1, len(association))  # brings up words that no student would try
    problem = problem.with_bonus(chance.uniform(0, 1.2) * association + noise)
    plan = PLANS["normal"]._replace(endings=900, ngram=600)
    found = run(trigram_beam.explore(problem, plan, count=0))[1].best(2)
    if len(found) < 10:
        return np.empty(0, int)
    # Mostly the best, as those are what the student has to tell apart.
    odds = 1 / (np.arange(len(found)) + 30)
    count = min(HEARD // len(problem.steering.phrase.letters), len(found))
    return trimmed(found["words"])[chance.choice(len(found), count, False, odds / odds.sum())]


def features(engine: Engine) -> Tensor:
    """What the student knows of each word: its tokens' embeddings, and a few facts."""
    lexicon, name = engine.languages["en"].lexicon, SMALL[1]
    weights = load_file(hf_hub_download(name, "model.safetensors", revision=PINNED[name]))
    table = weights["model.embed_tokens.weight"].float()
    table = (table - table.mean(0)) / table.std(0)
    spelled = engine.models.causal(name).encode([f" {word}" for word in lexicon.words])
    first, last = (table[[tokens[at] for tokens in spelled]] for at in (0, -1))
    letters = lexicon.counts.sum(axis=1)
    facts = [lexicon.is_name, (lexicon.frequency + 10) / 3, letters / 4, letters <= 2, letters <= 3]
    facts += [np.array([len(tokens) > count for tokens in spelled]) for count in (1, 2)]
    return torch.cat([first, last, 5 * torch.tensor(np.array(facts, np.float32).T)], 1)


class Student(nn.Module):
    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.features = features
        self.embed = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(features.shape[1], HIDDEN),
            nn.GELU(),
            nn.Linear(HIDDEN, 1 + WIDTH),  # a word's bonus, and its entry
        )
        self.carry = nn.Linear(WIDTH, WIDTH, bias=False)
        self.value = nn.Linear(WIDTH, 1, bias=False)
        self.outer = nn.Parameter(torch.tensor([0.7, 0.3]))  # for a nat of trigram, of association

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """For rows with EDGE at both ends: their bonuses, and what each place's state is worth."""
        distinct, at = words.unique(return_inverse=True)
        embedded = self.embed(self.features[distinct])[at]
        bonus, entry = (embedded[..., 0].where(words > 0, 0)).sum(1), embedded[..., 1:]
        state, worth = entry[:, 0].relu(), []
        for place in range(1, words.shape[1]):
            state = (self.carry(state) + entry[:, place]).relu()
            said = (words[:, place] > 0) | (words[:, place - 1] > 0)
            worth.append(self.value(state)[:, 0].where(said, 0))
        return bonus, torch.stack(worth, 1)


def guess(model: Student, taught: Sequence[Lesson]) -> tuple[Tensor, Tensor]:
    """Each answer's merit, and what its places' states add to that."""
    places = max(lesson.words.shape[1] for lesson in taught) + 1
    rows = [np.pad(one.words, ((0, 0), (1, places - one.words.shape[1]))) for one in taught]
    bonus, worth = model(torch.from_numpy(np.concatenate(rows)))
    outer = np.concatenate([np.stack([one.trigram, one.association], 1) for one in taught])
    return bonus + worth.sum(1) + torch.from_numpy(outer).float() @ model.outer, worth


def loss(model: Student, taught: Sequence[Lesson]) -> Tensor:
    guessed, worth = guess(model, taught)
    merit = torch.from_numpy(np.concatenate([one.merit for one in taught])).float()
    # Only the order of one input's answers matters.
    errors = (guessed - merit).split([len(one.merit) for one in taught])
    misfit = torch.cat([error - error.mean() for error in errors]).square().mean()
    return misfit + RESTRAINT * worth.square().sum(1).mean()


def fit(model: Student, taught: list[Lesson]) -> None:
    chance = random.Random(0)
    order = [one for _ in range(EPOCHS) for one in chance.sample(taught, len(taught))]
    steps = range(0, len(order), LESSONS)
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, len(steps), pct_start=0.1
    )
    for at in tqdm(steps, mininterval=20):
        loss(model, order[at : at + LESSONS]).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    model.eval()


@torch.no_grad()
def save(model: Student, lexicon: Lexicon) -> None:
    embedded = model.embed(model.features)
    rarest = torch.from_numpy(lexicon.frequency <= RAREST + 1)
    embedded = torch.cat([embedded, embedded[rarest].mean(0, keepdim=True)])  # for unknown words
    nat = model.outer[0]
    bonus, entry = embedded[:, 0] / nat, embedded[:, 1:]
    bonus[EDGE] = 0
    scale = entry.abs().amax(0) / 127
    np.savez_compressed(
        student.STUDENT_FILE,
        words=np.frombuffer("\n".join(lexicon.words).lower().encode(), np.uint8),
        bonus=bonus.half().numpy(),
        entry=(entry / scale).round().char().numpy(),
        entry_scale=scale.numpy(),
        carry=model.carry.weight.numpy(),
        value=(model.value.weight[0] / nat).numpy(),
    )


def refit(engine: Engine, rated: Sequence[Label]) -> None:
    """Write a new student into the package, taught by both the judge and the labels."""
    english, found = engine.languages["en"], [label for label in rated if label.is_anagram]
    texts = sorted({label.input for label in found})
    texts = random.Random(0).sample(texts, len(texts))[:SEARCHED]
    taught = list(lessons(engine, tqdm(texts, mininterval=20), np.random.default_rng(0)))
    model = Student(features(engine))
    fit(model, [*taught, *labelled(found, english)])
    save(model, english.lexicon)
