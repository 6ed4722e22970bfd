"""The time that a script says it will take."""

import pytest

from reproduce.engine import messages


def timed(method, profile, epochs, minutes, gpu=None):
    return {
        "method": method,
        "profile": profile,
        "npmi": 0.2,
        "seconds": 60 * minutes,
        "config": {"training": {"epochs": epochs}},
        "data": {"name": "20ng"},
        "hardware": {"processor": "Any", "cores": 1, "gpu": gpu},
    }


@pytest.mark.parametrize(
    ("profile", "method", "epochs", "expected"),
    [
        ("paper", "t-tan", None, "time: 80 min"),  # our run had half of the paper's epochs
        ("paper", "t-tan", 50, "time: 20 min"),
        ("cpu", "w-tan", None, "time: 30 min"),
        ("paper", "prodlda", None, "time: 3 min"),  # the same in both profiles
        ("paper", "w-tan", None, "not timed 1"),
        ("paper", "constant-query", None, "not timed 1"),  # our run shared a GPU
    ],
)
def test_the_expected_time_is_for_the_run_that_was_asked_for(
    monkeypatch, capsys, profile, method, epochs, expected
):
    ours = [
        timed("t-tan", "paper", 100, 40),
        timed("w-tan", "cpu", 106, 30),
        timed("prodlda", "cpu", 200, 3),
        timed("constant-query", "paper", 100, 9, gpu="Any"),
    ]
    monkeypatch.setattr(messages, "our_records", lambda *_: ours)
    messages.say_plan(profile, [("20ng", method)], epochs)
    assert expected in capsys.readouterr().out


def test_epochs_do_not_change_the_time_of_a_model_that_ignores_them():
    tagger = timed("takg", "cpu", 10, 5)
    del tagger["npmi"]
    assert messages.expected_seconds(tagger, 100) == 300
