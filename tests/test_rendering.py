"""From records to verdicts and tables, on made-up records."""

import csv
import io

import numpy as np
import pytest

from reproduce.comparison import compare
from reproduce.records import read_record, write_record
from reproduce.render.claims import CLAIMS, judge
from reproduce.render.overlap import most_shared, recurring
from reproduce.render.plus import plus
from reproduce.render.results import Results
from reproduce.render.tables import table4
from reproduce.render.topic_pairs import pair_topics
from reproduce.render.trials import search_tables
from reproduce.similarity import mean_cosine
from reproduce.trials import PAPER_SIZES
from tan_ntm_tf.corpus.vectors import WordVectors
from tan_ntm_tf.errors import TanNtmError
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


def test_a_labelled_cpu_record_stands_in_only_where_the_paper_profile_has_none():
    table = table_of([run(0.1), run(0.2, "w-tan"), run(0.3, profile="paper")])
    assert [row[2] for row in rows(table)] == ["0.200 (1)†", "0.300 (1)"]
    assert any(note.startswith("† Ours: the cpu profile") for note in table.notes)


def trial(changes, curve):
    scores = {"npmi_heldout": 0.2, "diversity": 0.5, "accuracy": {"latent": 55, "context": 50}}
    record = {**run(curve[-1], seed=100), **scores, "trial": changes, "history": {"npmi": curve}}
    record["config"]["model"] |= changes
    record["config"]["training"]["epochs"] = len(curve)
    return record


def test_a_long_label_wraps_and_the_papers_sizes_get_their_own_table():
    changes = {"count_whole_document": False, "batch_norm": "inputs", "softmax_latent": False}
    trials = [trial(changes, [0.3, 0.1]), trial(PAPER_SIZES, [n / 100 for n in range(20)])]
    search, sizes = search_tables(trials, Results(["20ng"], ["t-tan"], []))
    assert search.text().splitlines()[5:8] == [
        "  count_whole_document=False,               2       0.100  0.300 at 1  0.50",
        "    batch_norm=inputs,",
        "    softmax_latent=False",
    ]
    assert len(search.sections["T-TAN, 20NG"]) == 1
    assert rows(sizes)[:5] == [
        ["H, P", "450, 350", "450, 350"],
        ["Vectors", "GloVe 200d", "GloVe 50d"],
        ["Epochs", "200", "20"],
        ["NPMI", "0.296", "0.190 (1)"],
        ["Its gain in the last 10", "", "0.100 (1)"],
    ]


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
        (run(0.2, "lda"), "not comparable, because we have no record of this cell"),
    ],
)
def test_how_a_run_stands_to_our_record(yours, verdict):
    assert compare(yours, [run(0.2), run(0.3, seed=1)]) == verdict


@pytest.mark.parametrize(
    ("weighted", "verdict"),
    [
        ([0.10, 0.11, 0.12], "holds"),
        ([0.19, 0.20, 0.22], "within noise"),
        ([0.30, 0.31, 0.32], "does not hold"),
        ([0.10], "open: runs are missing"),
    ],
)
def test_verdicts(weighted, verdict):
    runs = [run(npmi) for npmi in (0.20, 0.21, 0.22)] + [run(npmi, "w-tan") for npmi in weighted]
    evidence = f"T-TAN 0.210 against W-TAN {sum(weighted) / len(weighted):.3f}"
    assert judge(runs, CLAIMS["Top topic beats weighted"]) == (evidence, verdict)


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


def test_topics_recur_one_to_one_even_where_a_greedy_pairing_fails():
    first, second = ["abcdefghij", "abcdefklmn"], ["abcdefghij", "efghijopqr"]
    assert (recurring(first, second), most_shared(first)) == (2, 6)
    assert recurring([first[0]] * 3, [first[0], "abcdeuvwxy"]) == 1


def test_similarity_is_the_mean_cosine_of_the_words_that_have_vectors():
    vectors = WordVectors("", np.array([[2.0, 0], [0, 3], [4, 0], [np.nan, np.nan]]))
    assert mean_cosine(["abcd", "ac", "ad"], "abcd", vectors) == pytest.approx((1 / 3 + 1) / 2)


def test_an_ablation_is_compared_with_the_same_seeds_of_the_whole_recipe():
    fields = {"topics": ["ab", "bc"], "seconds": 90, "accuracy": {}}
    runs = [run(0.1, "tan-plus"), run(0.3, "tan-plus", 1), run(0.05, "tan-plus-no-reward")]
    methods = ["tan-plus", "tan-plus-no-reward"]
    whole, ablation, *_ = plus(Results(["20ng"], methods, [{**r, **fields} for r in runs]))
    assert rows(whole) == [["tan-plus (2)", "", "0.200", "", "", "1.0", "", "", "1.5"]]
    assert [row[:3:2] for row in rows(ablation)] == [
        ["tan-plus (1)", "0.100"],
        ["no reward (1)", "0.050"],
    ]


def test_the_product_is_set_against_the_best_baselines_and_names_those_not_run():
    scores = {"tan-plus": (0.3, 0.9), "lda": (0.2, 0.8), "prodlda": (0.3, 0.5), "t-tan": (1, 1)}
    runs = [
        {**run(0, method), "npmi_heldout": npmi, "diversity": share, "topics": [], "seconds": 1}
        for method, (npmi, share) in scores.items()
    ]
    table = plus(Results(["20ng"], [], runs))[-2]
    assert rows(table) == [["0.270", "LDA", "0.160"]]
    assert table.notes[0] == "Not run on 20NG: NVLDA, W-LDA, NB-NTM, GNB-NTM, NTM-R."
