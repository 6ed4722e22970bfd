"""Which candidates are noun phrases, and which are words that only happen to stand side by side."""

from itertools import compress

import numpy as np

from tan_ntm_tf.apps.keywords.candidates import Candidates, KnownKeywords, find_candidates
from tan_ntm_tf.apps.keywords.phrases import Phrases, Values, Words
from tan_ntm_tf.apps.keywords.text import Joint

# They have capitals and come early in news, as names do, but they are never its subject.
WEEKDAYS = (
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
    "montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag",
)  # fmt: skip


def noun_phrases(words: Words) -> Candidates:
    """If the text has none, all its candidates."""
    candidates = find_candidates(words.document, KnownKeywords())
    if not candidates:
        return {}
    phrases = Phrases(candidates)
    lasts, cannot_end = (
        phrases.ends - 1,
        words.classes["is_no_noun"] | words.classes["is_adjective"],
    )
    ends_well = (phrases.share(cannot_end[lasts]) < 1) | (phrases.share(words.is_name[lasts]) == 1)
    is_weekday = np.array([key in WEEKDAYS for key in phrases.keys])
    is_kept = ends_well & ~is_weekday & ~_is_chance_run(words, phrases)
    return _without_fragments(dict(compress(candidates.items(), is_kept)), words) or candidates


def _without_fragments(candidates: Candidates, words: Words) -> Candidates:
    """Without the parts of a name or a repeated phrase that occur nowhere else."""
    fragments: set[str] = set()
    for key, firsts in candidates.items():
        first, last = firsts[0], firsts[0] + key.count(" ")
        # A title may give every word a capital.
        is_name = first >= words.document.title_length and words.is_name[first : last + 1].all()
        if last > first and (len(firsts) > 1 or is_name):
            parts = key.partition(" ")[2], key.rpartition(" ")[0]
            fragments.update(part for part in parts if len(candidates.get(part, ())) == len(firsts))
    return {key: firsts for key, firsts in candidates.items() if key not in fragments}


def _is_chance_run(words: Words, phrases: Phrases) -> Values:
    """The signs are fallible, so a phrase that the text repeats is never one."""
    classes, is_name, is_capital = words.classes, words.is_name, words.is_capital
    is_spaced = words.joints == Joint.SPACE
    run_goes_on = _next(is_spaced & ~words.is_stop)
    is_third_person = classes["is_plural"] & classes["may_be_verb"] & ~is_name

    # "We | propose models"
    is_infinitive = classes["may_be_verb"] & is_spaced & _previous(classes["precedes_verb"])
    bad_start = is_infinitive | is_third_person

    # "vacuum makes cleaning", "hotel offered rooms", and a lost full stop: "location Stayed"
    has_object = run_goes_on | _next(is_spaced & classes["is_determiner"])
    is_past = classes["is_no_noun"] & ~is_name & (words.language == "en")
    starts_name = is_name & ~_previous(is_capital)
    breaks = is_spaced & ((is_third_person & has_object) | is_past | starts_name)

    # "family run | place"
    is_noun = ~(classes["is_no_noun"] | classes["is_adjective"] | classes["is_gerund"])
    bad_end = run_goes_on & _next(is_noun & ~is_third_person) & (is_capital == _next(is_capital))

    first, last = phrases.first, phrases.last
    is_broken = bad_start[first] | (phrases.total(breaks) > breaks[first]) | bad_end[last]
    return np.asarray(is_broken & (phrases.uses == 1) & (phrases.count_words(words) > 1))


def _next(of_words: Values) -> Values:
    return np.append(of_words[1:], False)


def _previous(of_words: Values) -> Values:
    return np.append(False, of_words[:-1])
