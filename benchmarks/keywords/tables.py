"""The table of keywords without labels."""

from reproduce.records import Record, describe_processor
from reproduce.render.table import Row, Table

CORPORA = {
    "www-kdd": "WWW and KDD",
    "news": "News",
    "inspec": "Inspec",
    "german-keywords": "German abstracts",
}


def keyword_tables(record: Record) -> list[Table]:
    corpora, times = record["corpora"].values(), record["times"]

    def scores(method: str) -> list[str]:
        return [f"{100 * corpus[method]:.1f}" for corpus in corpora]

    def best(settings: Record) -> str:
        setting, f1 = max(settings.items(), key=lambda pair: pair[1])
        return f"{100 * f1:.1f} ({setting})"

    def lead(corpus: Record) -> str:
        ratio = corpus["left_out"] / max(max(own.values()) for own in corpus["rivals"].values())
        low, high = corpus["ratio_interval"]
        return f"{ratio - 1:+.0%} ({low - 1:+.0%} to {high - 1:+.0%})"

    rows: list[Row] = [
        ["Documents", *(str(own["documents"]) for own in corpora)],
        ["YAKE", *(best(own["rivals"]["yake"]) for own in corpora)],
        ["KeyBERT", *(best(own["rivals"]["keybert"]) for own in corpora)],
        ["keywords find, with other corpora's weights", *scores("left_out")],
        ["Its lead over the better rival", *map(lead, corpora)],
        ["The same, with its best length", *(best(own["lengths"]) for own in corpora)],
        ["keywords find, as it ships", *scores("shipped")],
        ["keywords fit without labels", *scores("extractor")],
    ]
    notes = [
        "Each rival has the setting that scored best on these documents. Its number of words is in "
        "brackets, and MMR is KeyBERT's option for variety. One row gives us the choice of length "
        "too, and the others have our defaults.",
        "The lead has a 95% interval from a paired bootstrap over the documents.",
        f"Our whole command takes {times['ours']:.1f} processor seconds for "
        f"{times['documents']:,} Inspec abstracts, and YAKE takes {times['yake']:.1f} to extract "
        f"single words. An article of {times['article_words']} words takes us "
        f"{times['article']:.1f}. The machine is {describe_processor(record)}.",
    ]
    header = ["Method", *map(CORPORA.__getitem__, record["corpora"])]
    return [Table("keyword-rivals", "Keywords without labels (F1@5)", header, {"": rows}, notes)]
