"""The table of `keyword-rivals.sh`."""

from reproduce.records import Record, describe_processor
from reproduce.render.table import Row, Table

CORPORA = {
    "www-kdd": "WWW and KDD",
    "news": "News",
    "inspec": "Inspec",
    "german-keywords": "German abstracts",
}


def finding_table(record: Record) -> Table:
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
        ["No fit, with the corpus left out", *scores("left_out")],
        ["Its lead over the better rival", *map(lead, corpora)],
        ["The same, with its best length", *(best(own["lengths"]) for own in corpora)],
        ["No fit, as it ships", *scores("shipped")],
        ["An extractor fitted without labels", *scores("extractor")],
    ]
    notes = [
        "Each rival has the setting that scored best on these documents. In brackets are its "
        "phrases' words, and whether KeyBERT varied them by MMR. One row gives us that choice "
        "too, and the others have our defaults.",
        "The lead has a 95% interval from a paired bootstrap over the documents.",
        f"The whole command takes {times['ours']:.1f} processor seconds for "
        f"{times['documents']:,} Inspec abstracts, and YAKE takes {times['yake']:.1f} to extract "
        f"single words. An article of {times['article_words']} words takes {times['article']:.1f}. "
        f"On {describe_processor(record)}.",
    ]
    header = ["Method", *map(CORPORA.__getitem__, record["corpora"])]
    return Table("keyword-rivals", "Keywords without labels: F1@5", header, {"": rows}, notes)
