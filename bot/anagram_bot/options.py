"""The options, described alike for the terminal and for Discord (100 characters at most)."""

FIND = {
    "text": "The name or phrase to rearrange, up to 60 letters.",
    "count": "How many to show.",
    "effort": "How long to search.",
    "rank": "best has sense and spark; natural only reads well; apt comments on your text.",
    "method": "neural is the default; dfs and ngram are the two published methods.",
    "language": "The language of the answers.",
    "include": "Words that must appear, anywhere.",
    "exclude": "Words that must not appear.",
    "starts_with": "The first word or words.",
    "max_words": "The most words in an answer.",
    "min_length": "The fewest letters in a word.",
    "names": "Whether proper names may appear.",
    "eta": "For dfs: the threshold on a word's probability times its length squared.",
    "steps": "For dfs: the most prefixes to visit.",
    "bound": "For dfs: whether to prune by branch and bound.",
    "ngram_model": "For ngram: smoothed trigrams, or the paper's unsmoothed models.",
    "threshold": "For an unsmoothed model: the probability under which a prefix is dropped.",
}

NAME = {
    "secret": "The phrase to hide. Only you see it.",
    "count": FIND["count"],
    "style": "word is velorim, person is Mira Voldet, handle is mira_voldet.",
    "prefix": "A letter or letters to start with.",
    "seed": "The same number gives the same names.",
    "language": "The language that the names should sound like.",
}

PRIVATE = "Show the reply only to you."
