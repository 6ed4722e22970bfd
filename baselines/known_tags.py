"""Two taggers with no network, which can only repeat the training posts' tags."""

from collections import Counter
from collections.abc import Sequence

from tan_ntm_tf.keyphrases.vocabulary import Phrase, Post
from tan_ntm_tf.metrics.keyphrases import MAX_PREDICTIONS, Stems, stems


def frequent_tags(train: Sequence[Post], posts: Sequence[Post]) -> list[list[Phrase]]:
    """The same for every post."""
    uses = Counter(phrase for post in train for phrase in post.phrases)
    return [[phrase for phrase, _ in uses.most_common(MAX_PREDICTIONS)]] * len(posts)


def found_tags(train: Sequence[Post], posts: Sequence[Post]) -> list[list[Phrase]]:
    """The training tags that a post contains, by how often they were right where they occurred."""
    tags = {stems(phrase): phrase for post in train for phrase in post.phrases}
    longest = max(map(len, tags), default=0)

    def found_in(post: Post) -> list[Stems]:
        text = stems(post.tokens)
        spans = (text[a : a + size] for a in range(len(text)) for size in range(longest, 0, -1))
        return list(dict.fromkeys(span for span in spans if span in tags))

    found, right = Counter[Stems](), Counter[Stems]()
    for post in train:
        found.update(own := found_in(post))
        right.update(set(own).intersection(map(stems, post.phrases)))

    def rank(tag: Stems) -> float:
        return -(right[tag] + 0.3) / (found[tag] + 1)  # a tag that was never found starts at 0.3

    return [[tags[tag] for tag in sorted(found_in(post), key=rank)] for post in posts]
