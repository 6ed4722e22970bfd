"""What one document alone says about each of its candidates. `weights.py` weighs these cues."""

from collections import Counter

import numpy as np

from tan_ntm_tf.apps.keywords.candidates import Candidates
from tan_ntm_tf.apps.keywords.features import uses_within_words
from tan_ntm_tf.apps.keywords.grammar import DETERMINERS
from tan_ntm_tf.apps.keywords.meaning import unit, word_vector
from tan_ntm_tf.apps.keywords.phrases import Phrases, Values, Words
from tan_ntm_tf.apps.keywords.text import Joint

LEAD = 12  # words, which stand for the title of a text that has none
# The share of words that continue a run of nouns: in German, in news, and in English abstracts.
FEW_CHAINS, SOME_CHAINS, MANY_CHAINS = 0.04, 0.13, 0.19

Cues = dict[str, Values]


def find_cues(words: Words, candidates: Candidates) -> Cues:
    """A value of each cue for each candidate, of which there must be one."""
    phrases = Phrases(candidates)
    groups = (_prominence, _shape, _boundaries, _parts_of_speech, _meaning)
    return {name: values for group in groups for name, values in group(words, phrases).items()}


def _prominence(words: Words, phrases: Phrases) -> Cues:
    stems, uses = words.document.stems, phrases.uses
    word_uses, within_words = Counter(stems), uses_within_words(stems)
    repeats, extensions = Counter[str](), Counter[str]()  # of the candidates with one more word
    for key, count in zip(phrases.keys, uses.tolist(), strict=True):
        for part in (key.partition(" ")[2], key.rpartition(" ")[0]):
            repeats[part] = max(repeats[part], count - 1)
            extensions[part] += 1
    return {
        "uses": np.log(uses),
        "is_repeated": uses > 1,
        "phrase_uses": np.log(uses) * (phrases.sizes > 1),
        "phrase_used_once": (uses == 1) & (phrases.sizes > 1),
        "word_uses": phrases.total(np.log([word_uses[stem] for stem in stems])) / phrases.sizes,
        "position": np.log1p(phrases.first),
        "in_lead": phrases.first < (words.document.title_length or LEAD),
        "inside_repeated_phrase": np.array([repeats[key] for key in phrases.keys]) / uses,
        "extensions": np.log1p([extensions[key] for key in phrases.keys]),
        "within_words": np.log1p([within_words[key] for key in phrases.keys]),
    }


def _shape(words: Words, phrases: Phrases) -> Cues:
    count = phrases.count_words(words)
    lengths = {"two_words": count == 2, "three_words": count == 3, "four_words": count == 4}
    has_long_terms = _has_long_terms(words)
    starts_as_name, ends_as_name = words.is_name[phrases.starts], words.is_name[phrases.ends - 1]
    is_name = ends_as_name & words.is_capital[phrases.starts]
    return {
        **lengths,
        **{f"{name}_among_long_terms": own * has_long_terms for name, own in lengths.items()},
        "parts": phrases.sizes - count,
        "letters": np.log(phrases.total(np.array([*map(len, words.written)])) / count),
        "has_number": phrases.total(np.array([word[0].isdigit() for word in words.written])) > 0,
        "acronym": np.array([words.written[n].isupper() for n in phrases.last]),
        "ends_as_name": phrases.share(ends_as_name),
        "long_name": phrases.share(is_name) * (count > 1),
        "partly_name": phrases.share(starts_as_name != ends_as_name),
    }


def _has_long_terms(words: Words) -> float:
    """From −6 to 4. Where a text strings nouns together, so do its keywords.

    The range is wide, so that the penalty on the weights holds these few back less.
    """
    chains = FEW_CHAINS  # without a grammar, a run of words is too often chance
    if words.language in DETERMINERS:
        is_noun = ~(words.is_stop | words.classes["is_no_noun"] | words.is_name)
        continues = is_noun[1:] & is_noun[:-1] & (words.joints[1:] == Joint.SPACE)
        chains = (continues.sum() + 2) / (len(continues) + 20)  # a short text shows little
    return float(np.interp(chains, [FEW_CHAINS, SOME_CHAINS, MANY_CHAINS], [-6, 0, 4]))


def _boundaries(words: Words, phrases: Phrases) -> Cues:
    """Most are shares of the candidate's occurrences."""
    first, last, before, after = phrases.starts, phrases.ends - 1, phrases.starts - 1, phrases.ends
    classes, is_stop = words.classes, words.is_stop
    joins_before, joins_after = (words.joints[at] <= Joint.SPACE for at in (first, after))
    starts_run, ends_run = ~joins_before | is_stop[before], ~joins_after | is_stop[after]
    is_no_noun = classes["is_no_noun"]
    follows_name = joins_before & words.is_name[before] & words.is_capital[first]
    precedes_name = joins_after & words.is_name[after] & words.is_capital[last]
    is_whole = (starts_run | is_no_noun[before]) & (ends_run | is_no_noun[after])
    is_verb = joins_before & classes["precedes_verb"][before] & classes["may_be_verb"][first]
    return {
        "starts_run": phrases.share(starts_run),
        "ends_run": phrases.share(ends_run),
        "ever_whole_run": phrases.share(starts_run & ends_run) > 0,
        "whole_run_of_nouns": phrases.share(is_whole),
        "ends_clause": phrases.share(~joins_after),
        "inside_name": phrases.share(follows_name | precedes_name),
        "before_no_noun": phrases.share(~ends_run & is_no_noun[after]),
        "after_determiner": phrases.share(joins_before & classes["is_determiner"][before]),
        "before_determiner": phrases.share(joins_after & classes["is_determiner"][after]),
        "used_as_verb": phrases.share(is_verb),
    }


def _parts_of_speech(words: Words, phrases: Phrases) -> Cues:
    classes, first, last = words.classes, phrases.first, phrases.last
    is_long, is_plural, is_no_noun = phrases.sizes > 1, classes["is_plural"], classes["is_no_noun"]
    of_last = ("may_be_adjective", "may_be_verb", "is_gerund", "is_plural")
    of_first = ("is_no_noun", "is_gerund", "is_plural")
    return {
        **{f"last_{name}": classes[name][last] for name in of_last},
        **{f"first_{name}": classes[name][first] & is_long for name in of_first},
        "plural_before_last": phrases.total(is_plural) > is_plural[last],
        "no_noun_after_first": phrases.total(is_no_noun) > is_no_noun[first],
    }


def _meaning(words: Words, phrases: Phrases) -> Cues:
    distinct, ids = np.unique(np.array(words.written, object), return_inverse=True)
    vectors = np.array([*map(word_vector, distinct)])
    lengths = np.linalg.norm(vectors, axis=1)[ids] + 1e-6
    is_content = ~words.is_stop[:-1]

    def nearness(count: int) -> Values:
        """Each word's cosine with so many of the text's first words."""
        uses = np.bincount(ids[:count], is_content[:count], len(distinct))
        return np.asarray(
            (vectors @ unit(np.sqrt(uses, dtype=np.float32) @ vectors))[ids] / lengths
        )

    to_text, to_lead = nearness(len(ids)), nearness(words.document.title_length or LEAD)
    information, total_length = np.log1p(lengths), phrases.total(lengths)
    return {
        "information": phrases.total(information) / phrases.sizes,
        "first_information": information[phrases.first],
        "last_information": information[phrases.last],
        "near_text": phrases.total(to_text * lengths) / total_length,
        "near_lead": phrases.total(to_lead * lengths) / total_length,
        "first_near_text": to_text[phrases.first],
        "last_near_text": to_text[phrases.last],
    }
