"""The tokeniser's shortcuts give what its patterns give."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tan_ntm_tf.text import patterns
from tan_ntm_tf.text.tokens import Tokeniser

PARTS = [
    *" \n\r-\xad.!'_@<>/=:©é\u0301服",
    *["  ", "a", "Word", "U.S.", "C++", "don't", "<a b=", "<br />", "Lines: ", "X-Mailer: "],
    *["می ", "خواهم", "n/a", "no comment", "(c) 2020", "Copyright 2020", "All rights reserved"],
    *["RT ", "www.a.org", "&amp;", "\\n", "-\n", "- \r\n "],
    *["a-\n  b", "a- \né", "\nSubject: ", "\nLines: 1 2", "</a b=c>"],
]
QUICK = Tokeniser(patterns.TOKEN, True, patterns.IGNORED)
PLAIN = Tokeniser(f"(?:{patterns.TOKEN})", True, f"{patterns.IGNORED}(?:)")


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_the_tokens_and_their_places_are_the_patterns(text):
    prepared = PLAIN.prepare(text)
    assert QUICK.prepare(text) == prepared
    matches = [(match[0], *match.span()) for match in PLAIN._pattern.finditer(prepared)]
    assert list(QUICK.find(prepared)) == matches
