"""Two taggers with no network, which can only repeat the training posts' tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tan_ntm_tf.keyphrases.vocabulary import Phrase, Post
from tan_ntm_tf.metrics.keyphrases import MAX_PREDICTIONS, Stems, stems


def frequent_tags(train: Sequence[Post], posts: Sequence[Post]) -> list[list[Phrase]]:
    """The same for every post."""
    uses = Counter(phrase for post in train for phrase in post.phrases)
    return [[phrase for phrase, _ in uses.most_common(MAX_PREDICTIONS)]] * len(posts)


def found_tags(train: Sequence[Post], posts: Sequence[Post]) -> list[list[Phrase]]:
    tags = {stems(phrase): phrase for post in train for phrase in post.phrases}
    found = found_in_training(
        [stems(post.tokens) for post in train],
        [[*map(stems, post.phrases)] for post in train],
        [stems(post.tokens) for post in posts],
    )
    return [[tags[tag] for tag in own] for own in found]


def found_in_training(
    train: Sequence[Sequence[str]], tags: Sequence[Sequence[Stems]], texts: Sequence[Sequence[str]]
) -> list[list[Stems]]:
    """The training tags that a text contains, by how often they were right where they occurred."""
    known = {tag for own in tags for tag in own if tag}
    sizes = defaultdict(list)  # by first word, the longest first
    for first, size in sorted({(tag[0], len(tag)) for tag in known}, reverse=True):
        sizes[first].append(size)

    def found_in(text: Sequence[str]) -> list[Stems]:
        spans = (tuple(text[a : a + n]) for a, word in enumerate(text) for n in sizes.get(word, ()))
        return list(dict.fromkeys(span for span in spans if span in known))

    found, right = Counter[Stems](), Counter[Stems]()
    for text, own_tags in zip(train, tags, strict=True):
        found.update(own := found_in(text))
        right.update(set(own).intersection(own_tags))

    def rank(tag: Stems) -> float:
        return -(right[tag] + 0.3) / (found[tag] + 1)  # a tag that was never found starts at 0.3

    return [sorted(found_in(text), key=rank) for text in texts]
