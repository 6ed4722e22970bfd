"""From records to verdicts and tables, on made-up records."""

import csv
import io

import numpy as np
import pytest
from scipy.stats import ttest_ind, ttest_rel

from reproduce.engine.messages import compare
from reproduce.paper.trials import READING
from reproduce.records import read_record, write_record
from reproduce.render.means import distinct
from reproduce.render.results import Results, setting_notes
from reproduce.render.verdicts import Difference, over_seeds
from reproduce.studies.topics import figures
from reproduce.studies.topics.claims import CLAIMS, claims_table
from reproduce.studies.topics.comparisons import judge
from reproduce.studies.topics.further_scores import controls, newsgroups
from reproduce.studies.topics.later_scores import topic_labels
from reproduce.studies.topics.paired_seeds import paired_seeds
from reproduce.studies.topics.readings import readings
from reproduce.studies.topics.search import search_tables, sizes_table
from reproduce.studies.topics.tables import table2, table3, table4
from reproduce.studies.topics.topic_pairs import pair_topics
from tan_ntm_tf import TanNtmError
from tan_ntm_tf.corpus import Corpus
from tests.helpers import write


def run(npmi, method="t-tan", seed=0, profile="cpu", data="20ng", vectors="GloVe 50d", width=128):
    model = {"hidden_width": width, "attention_width": 64}
    return {
        "method": method,
        "profile": profile,
        "seed": seed,
        "npmi": npmi,
        "config": {"model": model, "training": {}, "vectors": {"name": vectors}},
        "data": {"name": data, "train": 1234, "checksum": "abc"},
    }


def table_of(ours, yours=None):
    return table4(Results(["20ng"], ["t-tan", "w-tan"], ours, yours))[0]


def rows(table):
    return [[str(cell) for cell in row] for row in table.sections["20NG"]]


def test_a_cell_has_mean_deviation_and_seeds_and_is_empty_if_not_run():
    ours = [run(0.1), run(0.2, seed=1), run(0.6, seed=2)]
    table = table_of(ours, [run(0.25, data="20ng-subset")])
    assert rows(table) == [
        ["W-TAN", "0.261", "", ""],
        ["T-TAN", "0.296", "0.300 ± 0.265 (3)", "0.250 (1)*"],
    ]
    assert "(H = 128, P = 64); GloVe 50d in place of" in table.notes[1]
    assert "* Yours: a subset of the documents of 20NG (1,234)" in table.notes[-1]

    row = list(csv.DictReader(io.StringIO(table.csv())))[1]
    assert (row["Ours"], row["Ours SD"], row["Ours seeds"]) == ("0.300", "0.265", "3")
    assert row["Yours setting"] == "cpu profile, 20NG subset, GloVe 50d"


def test_notes_say_which_data_set_had_other_vectors_or_another_length():
    whole = [run(0.2, profile="paper", vectors="GloVe 200d") | {"epochs": 100}]
    part = [
        run(0.2, method, profile="paper", data="yelp-subset") | {"epochs": 60}
        for method in ("t-tan", "w-tan")
    ]
    vectors, lengths, _ = setting_notes("Ours", whole + part)
    assert vectors.endswith("with GloVe 50d in place of the paper's GloVe 200d on Yelp subset.")
    assert lengths == (
        "Ours: T-TAN on 20NG trained for 100 epochs (the paper: 200); "
        "the paper profile's variants on Yelp subset trained for 60 epochs (the paper: 200)."
    )
    part[1]["epochs"] = 30
    assert "; W-TAN on Yelp subset trained for 30" in setting_notes("Ours", whole + part)[1]


def test_a_full_size_run_without_accuracies_leaves_the_smaller_one_in_table_3():
    scores = {"latent": 88.0, "context": 89.0}
    small = run(0.2) | {"accuracy": scores, "accuracy_standardised": scores}
    large = run(0.2, profile="paper") | {"accuracy": {}, "accuracy_standardised": {}}
    (table,) = table3(Results(["20ng"], ["t-tan"], [small, large]))
    assert "89.00 (1)" in table.text()


def table2_of(ours):
    curves = [{**record, "history": {"npmi": [0]}} for record in ours]
    return table2(Results(["20ng"], ["t-tan", "w-tan"], curves))[0]


def with_curves(method, *curves, **setting):
    return [
        {**run(curve[-1], method, seed, **setting), "history": {"npmi": curve}}
        for seed, curve in enumerate(curves)
    ]


def test_table_2_gives_the_last_epoch_the_best_and_which_the_authors_report():
    ours = with_curves("nb-ntm", [0.2, 0.1], [0.16, 0.12]) + with_curves("lda", [0.1, 0.13])
    assert rows(table2(Results(["20ng"], ["lda", "nb-ntm", "t-tan"], ours))[0]) == [
        ["LDA", "0.139", "0.130 (1)", "0.130", "last"],
        ["NB-NTM", "0.165", "0.110 ± 0.014 (2)", "0.180", "best"],
        ["T-TAN", "0.296", "", "", "unknown"],
    ]


def test_a_capped_run_that_was_still_rising_is_marked_and_left_out_of_the_figure(
    tmp_path, monkeypatch
):
    rising, level = [0.0, 0.1, 0.2, 0.3], [0.0, 0.2, 0.29, 0.3]
    ours = with_curves("gnb-ntm", rising) + with_curves("t-tan", level)
    ours += with_curves("lda", rising)  # at its authors' length
    results = Results(["20ng"], ["lda", "gnb-ntm", "t-tan"], [r | {"diversity": 1} for r in ours])
    table = table2(results)[0]
    assert [row[2] for row in rows(table)] == ["0.300 (1)", "0.300 (1)↑", "0.300 (1)"]
    assert table.notes[-1].startswith("↑")

    drawn = {}

    def note_legend(figure, path, caption):
        drawn[path.stem] = {text.get_text() for text in figure.legends[0].texts}

    monkeypatch.setattr(figures, "save", note_legend)
    figures.draw_all(results, tmp_path)
    assert drawn["coherence-paper"] == {"LDA", "T-TAN", "equal"}
    assert drawn["coherence-epochs"] == {"LDA", "GNB-NTM", "T-TAN"}


def test_a_labelled_cpu_record_stands_in_only_where_the_paper_profile_has_none():
    table = table2_of([run(0.1), run(0.2, "w-tan"), run(0.3, profile="paper")])
    assert [row[2] for row in rows(table)] == ["0.200 (1)†", "0.300 (1)"]
    assert any(note.startswith("† Ours: the cpu profile") for note in table.notes)


def test_a_tables_notes_and_marks_come_from_its_own_rows_alone():
    elsewhere = run(0.3, "constant-query", profile="paper") | {"epochs": 100}
    records = [record | {"history": {"npmi": [0]}} for record in (run(0.1), elsewhere)]
    table = table2(Results(["20ng"], ["t-tan", "constant-query"], records))[0]
    assert rows(table) == [["T-TAN", "0.296", "0.100 (1)", "0.000", "unknown"]]
    assert table.notes == table2_of([run(0.1)]).notes


def test_the_one_ablation_that_trains_for_longer_is_named():
    def note(*records):
        return table4(Results(["20ng"], ["only-lstm", "t-tan"], records))[0].notes[1]

    assert "capped training (except Only LSTM on 20NG);" in note(run(0.1), run(0.1, "only-lstm"))
    assert "capped training;" in note(run(0.1), run(0.1, "only-lstm", data="20ng-subset"))


def test_the_ablations_all_have_one_size():
    records = [run(0.1), run(0.2, "w-tan"), run(0.3, profile="paper")]
    assert [row[2] for row in rows(table_of(records))] == ["0.200 (1)", "0.100 (1)"]
    records.append(run(0.4, "w-tan", profile="paper"))
    assert [row[2] for row in rows(table_of(records))] == ["0.400 (1)", "0.300 (1)"]


@pytest.mark.parametrize("longest", [0, 2])
def test_seeds_of_two_lengths_are_named_and_a_users_run_meets_those_of_its_own(longest):
    records = seeds("t-tan", [0.2, 0.2, 0.2], profile="paper")
    for record in records:
        is_full = record["seed"] == longest
        record["config"]["training"]["epochs"] = 200 if is_full else 100
        record |= {"npmi": 0.3} if is_full else {"epochs": 100}
    assert "T-TAN trained for 100 epochs in 2 of 3 seeds" in table2_of(records).notes[-1]
    assert compare({**records[longest], "seed": 1}, records).endswith("0.02 (ours: 0.300)")
    assert compare({**records[1], "seed": longest}, records).endswith("0.02 (ours: 0.200)")


def test_ntm_r_with_its_authors_vectors_has_no_mark_and_no_note_on_them():
    scored = {"accuracy": {"latent": 60}, "accuracy_standardised": {}}
    records = [run(0, "ntm-r"), run(0, profile="paper", vectors="GloVe 200d")]
    (table,) = table3(Results(["20ng"], ["ntm-r", "t-tan"], [r | scored for r in records]))
    assert (rows(table)[0][2], table.notes[-1]) == ("60.00 (1)", "Ours: the paper profile.")


def trial(changes, curve):
    scores = {"npmi_heldout": 0.2, "diversity": 0.5, "accuracy": {"latent": 55, "context": 50}}
    record = {**run(curve[-1], seed=100), **scores, "trial": changes, "history": {"npmi": curve}}
    record["config"]["model"] |= changes
    record["config"]["training"]["epochs"] = len(curve)
    return record


def test_a_long_label_wraps_and_a_reading_that_the_paper_rules_out_stands_apart():
    changes = {"count_whole_document": False, "batch_norm": "inputs", "softmax_latent": False}
    readings = [trial({**READING, "reading": name}, [0.2]) for name in ("mean-kl", "dropout-first")]
    search, split = search_tables([trial(changes, [0.3, 0.1]), *readings], ["t-tan"])
    assert search.text().splitlines()[2:11] == [
        "  Change                                    Epochs  NPMI   NPMI at     Diversity",
        "                                                           the best",
        "                                                           epoch",
        "-" * 80,
        "T-TAN, 20NG",
        "  count_whole_document=False,               2       0.100  0.300 at 1  0.50",
        "    batch_norm=inputs,",
        "    softmax_latent=False",
        "-" * 80,
    ]
    assert {label: rows[0][0] for label, rows in split.sections.items()} == {
        "T-TAN, 20NG": "reading=dropout-first",
        "T-TAN, 20NG, against the paper's text": "reading=mean-kl",
    }


def test_each_size_has_its_column_and_a_shorter_run_says_so():
    small = trial({}, [0.2, 0.25])
    large = {**trial({"hidden_width": 450}, [n / 100 for n in range(20)]), "profile": "paper"}
    table = sizes_table([small, {**large, "epochs": 20}])
    assert rows(table)[0] == ["H, P", "450, 350", "450, 64", "128, 64"]
    assert rows(table)[3] == ["NPMI", "0.296", "0.190 (1)", "0.250 (1)"]
    assert table.notes[-1] == "Ours: T-TAN trained for 20 epochs (the paper: 200)."


def test_only_a_run_of_the_papers_length_shows_what_its_second_half_gained():
    full, short = (trial({}, [n / 1000 for n in range(length)]) for length in (200, 106))
    table = sizes_table([full, {**short, "seed": 1}])
    assert rows(table)[4] == ["Its gain from epoch 100 to 200", "", "0.1000 (1)"]


def test_table_3_marks_the_early_classifier_and_never_averages_it_with_the_converged_one():
    early = {"accuracy": {"latent": 40, "proportions": 30}}
    new = {"accuracy": {"latent": 60}, "accuracy_standardised": {"latent": 61}}
    runs = [run(0, "nb-ntm") | early, run(0, "prodlda") | early, run(0, "prodlda", 1) | new]
    (table,) = table3(Results(["20ng"], ["prodlda", "nb-ntm"], runs))
    assert rows(table) == [
        ["ProdLDA", "21.33", "60.00 (1)", "61.0"],
        ["NB-NTM", "57.38", "30.00 (1)‡", ""],
    ]
    assert any(note.startswith("‡") for note in table.notes)


def test_a_users_file_name_stays_text():
    table = table_of([], [run(0.1, vectors=r"<b>_a|\input{x}%.txt")])
    assert r"\<b\>\_a\|\\input{x}%.txt" in table.markdown()
    assert r"\input" not in table.latex()
    assert "%" not in table.latex()


@pytest.mark.parametrize(
    ("yours", "verdict"),
    [
        (run(0.21), "matches our record within 0.02 (ours: 0.200)"),
        (run(0.25), "differs from our record by +0.050 (ours: 0.200)"),
        (run(0.25, seed=7), "matches our record within 0.02 (ours: 0.250)"),
        (run(0.2, profile="paper"), "not comparable, because our record is of the cpu profile"),
        (run(0.2, data="20ng-subset"), "not comparable, because our record is of 20NG"),
        (run(0.2, vectors="mine"), "not comparable, because our record has GloVe 50d"),
        (run(0.2, width=9), "not comparable, because our record has other settings"),
        (run(0.2, "lda"), "not comparable, because we have no record of this run"),
    ],
)
def test_how_a_run_stands_to_our_record(yours, verdict):
    assert compare(yours, [run(0.2), run(0.3, seed=1)]) == verdict


def seeds(method, values, **setting):
    return [run(npmi, method, seed, **setting) for seed, npmi in enumerate(values)]


T_TAN = seeds("t-tan", [0.20, 0.21, 0.22])
LARGE = seeds("t-tan", [0.30, 0.31, 0.305], profile="paper")
VANILLA = "vanilla-attention-decay"


@pytest.mark.parametrize(
    ("weighted", "verdict"),
    [
        ([0.10, 0.11, 0.12], "holds"),
        ([0.19, 0.20, 0.22], "not distinguishable"),
        ([0.30, 0.31, 0.32], "fails"),
        ([0.10], "not tested"),
    ],
)
def test_verdicts(weighted, verdict):
    claim = CLAIMS["Ablations"]["T-TAN beats W-TAN"]
    assert judge(T_TAN + seeds("w-tan", weighted), claim)[1] == verdict


def test_a_claim_over_several_rivals_needs_them_all_and_falls_to_one():
    claim, weak = CLAIMS["Coherence"]["T-TAN beats every baseline"], seeds("lda", [0.1, 0.11])
    assert judge(T_TAN + weak, claim)[1] == "not tested"
    outcome, verdict = judge(T_TAN + weak + seeds("w-lda", [0.3, 0.31]), claim)
    assert (outcome.pair.loser[0], verdict) == ("w-lda", "fails")


def test_a_large_t_tan_is_never_set_against_a_small_ablation():
    records = T_TAN + LARGE + seeds(VANILLA, [0.2, 0.22]) + seeds("prodlda-cut", [0.1] * 3)
    assert claim_row(records, "It beats matched ProdLDA")[2] == "+0.205"
    assert claim_row(records, "It does so if both have the decay")[2] == "+0.000†"
    (table,) = controls(Results(["20ng"], ["t-tan", VANILLA], records))
    assert [*table.sections] == ["20NG, cpu profile"]


def test_the_controls_leave_out_the_accuracy_of_a_classifier_that_stopped_early():
    early = [record | {"accuracy": {"latent": 40}} for record in T_TAN]
    converged = [
        run(0.2, VANILLA, seed) | {"accuracy": {"latent": latent}, "accuracy_standardised": {}}
        for seed, latent in enumerate([50, 53])
    ]
    (table,) = controls(Results(["20ng"], ["t-tan", VANILLA], early + converged))
    column = table.header.index("Accuracy")
    assert [row[column] for row in table.sections["20NG, cpu profile"]] == ["", "51.5"]


def test_paired_runs_are_compared_within_a_seed_a_size_and_a_length():
    def twin(npmi, method, seed, words="ab", **changes):
        return run(npmi, method, seed) | {"topics": [[*words], [*"yz"]], **changes}

    right, wrong = [0.20, 0.30, 0.25], [0.19, 0.28, 0.25]
    records = [
        *(twin(npmi, "t-tan", seed) for seed, npmi in enumerate([*right, 0.9, 0.9, 0.9])),
        *(twin(npmi, "shuffled-topics", seed, "by") for seed, npmi in enumerate(wrong)),
        twin(0.1, "shuffled-topics", 3, epochs=5),
        twin(0.1, "shuffled-topics", 4, profile="paper"),
        twin(0.5, "w-tan-decay", 1),
    ]
    (table,) = paired_seeds(Results(["20ng"], ["t-tan", "shuffled-topics", "w-tan-decay"], records))
    low, high = ttest_rel(right, wrong).confidence_interval()
    assert table.sections == {
        "20NG, cpu profile": [
            ["T-TAN over W-TAN, with decay (1)", "-0.200", "", "100.0%"],
            ["Right topic over a wrong one (3)", "+0.010", f"{low:+.3f} to {high:+.3f}", "75.0%"],
        ]
    }
    assert not paired_seeds(Results(["20ng"], ["t-tan"], records))


def test_attention_is_judged_at_the_papers_sizes_once_both_sides_have_them():
    small, large = seeds(VANILLA, [0.1] * 3), seeds(VANILLA, [0.4] * 3, profile="paper")
    row = claim_row(T_TAN + LARGE + small + large, "It does so if both have the decay")
    assert (row[2], row[4]) == ("-0.095", "fails")


def test_three_small_seeds_outrank_two_large_ones():
    records = T_TAN + LARGE[:2] + seeds("prodlda-cut", [0.20, 0.21, 0.22])
    assert claim_row(records, "It beats matched ProdLDA")[2] == "+0.000†"


def test_each_corpus_has_its_own_claims_beside_the_papers_gap():
    scores = {"t-tan": 0.30, "w-tan-decay": 0.25, VANILLA: 0.27, "constant-query": 0.30}
    records = T_TAN + seeds(VANILLA, [0.5] * 3)
    for method, npmi in scores.items():
        records += seeds(method, [npmi - 0.001, npmi, npmi + 0.001], data="agnews-subset")
    sections = claims_table(records).sections
    assert [(row[1], row[2], row[4]) for row in sections["AG News (ours all have the decay)"]] == [
        ("+0.125", "+0.030*†", "holds"),
        ("+0.083", "-0.020*†", "fails"),
        ("+0.042", "+0.050*†", "holds"),
        ("", "+0.000*†", "not distinguishable"),
    ]
    assert {row[4] for row in sections["Yelp (ours all have the decay)"]} == {"not tested"}


def test_a_reading_is_set_against_the_plain_run_of_its_own_seed():
    other = run(0.25, "t-tan-whole-bag", seed=2)
    other |= {"npmi_after_batch_norm": 0.24, "topic_weights": {"topics_picked": 7}}
    other["config"]["training"]["epochs"] = 106
    (table,) = readings(Results(["20ng"], ["t-tan-whole-bag"], [*T_TAN, *LARGE, other]))
    assert [[*map(str, row)] for row in table.sections[""]] == [
        ["Whole bag of words", "106", "0.250 (1)", "+0.030", "0.240", "7"]
    ]


def claim_row(records, start):
    table = claims_table(records)
    return next(row for rows in table.sections.values() for row in rows if row[0].startswith(start))


def test_a_claim_has_the_papers_own_gap_and_the_margin_is_that_of_its_table():
    rival = seeds("prodlda", [0.30, 0.31, 0.32])
    assert claim_row(T_TAN + rival, "T-TAN beats every")[1:3] == ["+0.028", "-0.100†"]
    assert claim_row(T_TAN + rival, "It beats every baseline by")[1:3] == ["+0.000", "-0.132†"]


def test_an_interval_that_barely_includes_zero_does_not_look_as_if_it_excluded_it():
    assert Difference(0.02, -0.0004, 0.04).cells() == ["+0.020", "-0.000 to +0.040"]


def test_a_weak_gnb_ntm_of_ours_does_not_win_the_claim_and_a_capped_rival_is_marked():
    def row(scores):
        runs = [*zip(LARGE, scores, strict=True), *((r, 0.3) for r in seeds("gnb-ntm", [0] * 3))]
        return claim_row([r | {"npmi_whole_document": s} for r, s in runs], "It beats GNB-NTM")

    label, _, gap, _, found = row([0.350, 0.351, 0.352])
    assert ("as published" in label, gap, found) == (True, "-0.024", "fails")
    assert row([0.250, 0.251, 0.252])[2] == "-0.124"
    capped = seeds("gnb-ntm", [0.40, 0.41, 0.42])
    assert claim_row(LARGE + capped, "T-TAN beats every")[2] == "-0.105†"


def test_two_features_of_the_same_runs_are_paired():
    scores = [{"latent": 40, "context": 44.0}, {"latent": 60, "context": 64.2}]
    runs = [
        run(0, seed=n, profile="paper") | {"accuracy": each, "accuracy_standardised": {}}
        for n, each in enumerate(scores)
    ]
    assert claim_row(runs, "Its context vector") == [
        "Its context vector does better (2 seeds)", "+3.9", "+4.1", "+2.8 to +5.4", "holds",
    ]  # fmt: skip


@pytest.mark.parametrize("sizes", [(2, 2), (2, 5), (3, 3), (30, 4)])
def test_the_interval_is_welchs(sizes):
    random = np.random.default_rng(sizes)
    a, b = (random.normal(size=size, scale=size).tolist() for size in sizes)
    expected = ttest_ind(a, b, equal_var=False).confidence_interval()
    assert over_seeds(a, b)[1:] == pytest.approx(expected, rel=1e-3)


def test_repeats_are_not_distinct_and_a_group_without_a_topic_is_named():
    assert distinct(["abcdefghij", "abcdevwxyz", "abcdmnopqr", "vwxyz12345"]) == 3
    corpus = Corpus.from_documents(["aab", "bbc", "cdddd"], "abcd", [0, 1, 2])
    assert topic_labels(["ab", "bc", "cd"], corpus) == [0, 1, 2]
    runs = [
        run(0, seed=n) | {"topic_labels": [*range(first, 20)]} for n, first in enumerate([1, 1, 4])
    ]
    (table,) = newsgroups(Results(["20ng"], ["t-tan"], runs))
    assert rows(table) == [["T-TAN: alt.atheism", "2.0 ± 1.7 (3)"]]


def test_topics_pair_one_to_one_closest_first():
    first = [list("abcde"), list("abcxy"), list("mnopq"), list("12345")]
    second = [list("mnoXY"), list("abcdZ"), list("12ABC")]
    assert pair_topics(first, second) == [(0, 1), (2, 0)]
    many = [[f"{topic}-{word}" for word in range(5)] for topic in range(11)]
    assert pair_topics(many, many) == [(topic, topic) for topic in (0, 2, 4, 6, 8, 10)]


def test_a_record_comes_back_whole_and_a_bad_one_is_named(tmp_path):
    record = {**run(0.1), "topics": [["é", '"'], ["b", "c"]]}
    write_record(tmp_path / "a.json", record)
    assert read_record(tmp_path / "a.json") == {"format_version": 1, **record}
    for content, message in [("{", "is damaged"), ('{"format_version": 2}', "newer version")]:
        with pytest.raises(TanNtmError, match=message):
            read_record(write(tmp_path / "b.json", content))
