"""For letters that make few anagrams or none: those with one letter more or less."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from anagram_engine import solver
from anagram_engine.language.languages import Language
from anagram_engine.letters import MAX_LETTERS, Phrase, without
from anagram_engine.query import Near, SolveQuery

SHORTEST = 3  # letters in a word that is worth showing
LONGEST_WORD = 9  # letters of input, beyond which a single word is not to be had
TRIED = 3  # of the input's rarest letters that are dropped, and of the commonest that are added


def candidates(
    phrase: Phrase,
    language: Language,
    find: Callable[[str], Iterable[str]],
    blocked: Sequence[str],
    secrets: Sequence[str],
) -> Iterator[Near]:
    """Everyday words first. Then what `find` makes of the likeliest changes, as they are needed."""
    letters, alphabet = phrase.letters, language.alphabet
    words = _words(letters, language, blocked, secrets) if len(letters) <= LONGEST_WORD else []
    sentences = chain.from_iterable(islice(find(text), 1) for text in _changed(letters, language))
    for text in chain(words, sentences):
        said = alphabet.read(text).letters
        if said not in letters:  # which would only be the input cut short
            yield Near(text, without(said, letters), without(letters, said))


def _words(
    letters: str, language: Language, blocked: Sequence[str], secrets: Sequence[str]
) -> list[str]:
    queries = [SolveQuery(f"{letters}?")]
    if len(letters) > SHORTEST:
        queries.append(SolveQuery(letters, lengths=str(len(letters) - 1), partial=True))
    found = [solver.solve(query, language, 0, blocked, secrets).answers for query in queries]
    ranks = {
        answer.text: language.word_list.ranks_of([language.alphabet.fold(answer.text)]).min()
        for answer in chain.from_iterable(found)
        if len(answer.text) >= SHORTEST and not language.blocklist.risk(answer.text)
    }
    everyday = [word for word in ranks if ranks[word] < language.word_list.everyday]
    return [language.alphabet.capitalised(word) for word in sorted(everyday, key=ranks.__getitem__)]


def _changed(letters: str, language: Language) -> Iterator[str]:
    share = dict(zip(language.alphabet.letters, language.lexicon.letter_share, strict=True))
    rarest = sorted(set(letters), key=share.__getitem__)
    commonest = sorted(share, key=share.__getitem__, reverse=True)
    for rare, common in islice(zip(rarest, commonest, strict=False), TRIED):
        if len(letters) > SHORTEST:
            yield letters.replace(rare, "", 1)
        if len(letters) < MAX_LETTERS:
            yield letters + common
