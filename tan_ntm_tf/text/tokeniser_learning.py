"""How a user's texts are written: their language, their spaces, their capitals and endings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tan_ntm_tf.text import languages, patterns
from tan_ntm_tf.text.acronyms import find_acronyms
from tan_ntm_tf.text.patterns import fold
from tan_ntm_tf.text.privacy import shared
from tan_ntm_tf.text.segments import lack_spaces
from tan_ntm_tf.text.tokens import Tokeniser

SAMPLE_CHARACTERS = 3_000_000

KOREAN_PARTICLES = (
    "이 가 은 는 을 를 의 에 도 만 와 과 로 으로 에서 에게 에는 에도 에서는 까지 부터 보다 처럼 "
)
KOREAN_PARTICLES += "이나 이랑 랑 들 들이 들은 들을 들의 입니다 이다"
# What is written onto a noun, by the range of the script's letters.
ENDINGS = {("가", "힣"): KOREAN_PARTICLES.split(), ("\u0620", "\u06ff"): ["ها", "های", "هایی"]}


def learn_tokeniser(
    texts: Sequence[str], language: str, pattern: str, keeps_case: bool = True
) -> tuple[Tokeniser, str]:
    """And the language, if that was `auto`."""
    sample = _sample(texts)
    rewrites = [*patterns.REWRITES]
    if patterns.INITIALS in pattern:
        rewrites.append(patterns.WITHOUT_DOTS)
    tokeniser = Tokeniser(
        pattern, True, patterns.IGNORED, lack_spaces(sample), rewrites, markup=patterns.MARKUP
    )
    documents = [tokeniser.tokens(text) for text in sample]
    uses = Counter(token for tokens in documents for token in tokens)

    if (language := languages.language_code(language)) == "auto":
        forms = Counter[str]()
        for token, count in uses.items():
            forms[tokeniser.form(token)] += count * token[0].isalpha()
        language = languages.detect_language(forms)
    rewrites += patterns.LANGUAGE_REWRITES.get(language, [])
    tokeniser = replace(tokeniser, rewrites=rewrites)

    spellings = {token: tokeniser.spelling(token) for token in uses}
    documents = [[*map(spellings.__getitem__, tokens)] for tokens in documents]
    stems, endings = _stems_and_endings(documents, language)
    cased = find_acronyms(documents, languages.stop_words(language)) if keeps_case else []
    return replace(tokeniser, cased=cased, stems=stems, endings=endings), language


def _sample(texts: Sequence[str]) -> list[str]:
    starts = [text[:20_000] for text in texts]
    return starts[:: 1 + sum(map(len, starts)) // SAMPLE_CHARACTERS]


def _stems_and_endings(
    documents: Sequence[Sequence[str]], language: str
) -> tuple[list[str], list[str]]:
    """A stem occurs in two ways at least, bare or with an ending. So 고양이 keeps its 이."""
    forms = {token: fold(token) for tokens in documents for token in tokens if not token.isascii()}
    for (first, last), endings in ENDINGS.items():
        own = {form for form in forms.values() if first <= form[:1] <= last}
        if not own or language in ("ar", "ur"):
            continue
        ways = defaultdict(set)
        for form in own:
            for ending in filter(form.endswith, ["", *endings]):
                ways[form.removesuffix(ending)].add(form)
        # One syllable needs more proof, or 사과 would be 사 with a particle.
        stems = {stem for stem, used in ways.items() if len(used) > (1 if stem[1:] else 3) and stem}
        stem_of = {form: stem for stem in sorted(stems, key=len) for form in ways[stem]}
        stemmed = ([stem_of.get(forms.get(t, ""), t) for t in tokens] for tokens in documents)
        if kept := sorted(shared(stemmed, language) & stems):
            return kept, endings
    return [], []
