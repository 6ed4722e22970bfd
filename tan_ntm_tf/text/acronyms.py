"""Capitals that folding would make a stop word or a mere letter, such as IT, WHO, CAN and R."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from tan_ntm_tf.text.patterns import fold

MIN_USES = 3
MAX_LETTERS = 5
COMMON = 20  # uses in small letters, which show what a word can follow

# Capitals on these are emphasis, however often they are used.
ALWAYS_STRESSED = "not so too and but the is was you ok yes how why very never only"
# On these, and on longer words, they may be either: "I CAN see" and "the CAN bus".
OFTEN_STRESSED = "no all any an are be do did has had can my one two lot out off am"


def find_acronyms(documents: Sequence[Sequence[str]], stop_words: frozenset[str]) -> list[str]:
    """They stand among small letters, and are not used as emphasis on the stop word would be."""
    uses = Counter(token for tokens in documents for token in tokens)
    is_stop = {token: fold(token) in stop_words for token in uses}
    capitals = {
        token
        for token in uses
        if token.isupper() and token.isalpha() and len(token) <= MAX_LETTERS
        if is_stop[token] != (len(token) == 1)
    }
    before, spread = _words_before(documents, capitals)
    alone = Counter({token: len(words) for token, words in before.items()})

    in_any_case = Counter[str]()
    for token in filter(is_stop.__getitem__, uses):
        in_any_case[fold(token)] += uses[token]
    rates = sorted(alone[form.upper()] / count for form, count in in_any_case.most_common(60))
    usual_rate = rates[len(rates) * 3 // 4] if rates else 0
    emphasis = sum(alone[form.upper()] for form in ALWAYS_STRESSED.split())
    small = {token.lower() for token in before}
    usual_pairs = {
        (first.lower(), second)
        for tokens in documents
        for first, second in pairwise(tokens)
        if second in small
    }

    def is_acronym(token: str) -> bool:
        form, count = token.lower(), alone[token]
        if form in ALWAYS_STRESSED.split():
            return False
        if spread[token] < 2 or count < max(MIN_USES, uses[token] / 2):
            return False
        # "our IT" shows an acronym, since nobody writes "our it".
        odd = sum(word in stop_words and (word, form) not in usual_pairs for word in before[token])
        if uses[form] >= max(COMMON, 3 * count) and odd >= max(MIN_USES, count / 4):
            return True
        if form in OFTEN_STRESSED.split() or len(token) > 3:
            return count > 5 * emphasis and count >= 5 * usual_rate * in_any_case[fold(token)]
        return count >= 5 * usual_rate * in_any_case[fold(token)]

    return sorted(filter(is_acronym, before))


def _words_before(
    documents: Sequence[Sequence[str]], capitals: set[str]
) -> tuple[dict[str, list[str]], Counter[str]]:
    """The word before each use that is no part of a shout, and how many documents have one."""
    before, spread = defaultdict(list), Counter[str]()
    for tokens in documents:
        found = set()
        for n in (n for n, token in enumerate(tokens) if token in capitals):
            previous = tokens[n - 1] if n else ""
            beside = [previous, *tokens[n + 1 : n + 2]]
            # "IT Support" counts, but the initial in "Mary F Smith" does not.
            is_quiet = any(word.islower() or (word.istitle() and tokens[n][1:]) for word in beside)
            if is_quiet and not any(word.isupper() and word[1:] for word in beside):
                before[tokens[n]].append(previous.lower())
                found.add(tokens[n])
        spread.update(found)
    return before, spread
