"""The report, in a real browser."""

import copy
import re
import shlex
import shutil
from datetime import date, timedelta
from html import unescape
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.report import excerpts
from tan_ntm_tf.apps.topics.report.breakdowns import by_group, by_period
from tan_ntm_tf.apps.topics.report.excerpts import EXCERPT, excerpt
from tan_ntm_tf.apps.topics.report.topic_map import CELL_WIDTH, draw_map, related, similarities
from tests.helpers import csv_rows, write
from tests.reviews import PHRASES, THEMES, opinions, reviews, topic_of

MARKUP = '</script><script>document.title="run"</script><img src=x>'
TEXTS, LABELS = reviews(120)
TEXTS = [f"😀 &amp; {text}" for text in TEXTS] + [
    f"{MARKUP} {'and so on ' * 100} It wasn’t the CAFÉ’s well-known fault, 服务很好 "
    "Łódź ❤️love Acme™",
    "=HYPERLINK(1) unheard of",
]
SHOPS = [f"shop{n % 20:02}x" for n in range(121)] + [MARKUP]
MONTHS = {"food": "2024-01-15", "hotel": "2024-02-15", "post": "2024-04-15"}
DATES = [MONTHS[label] for label in LABELS] + [None, None]
VIEWS = [
    "overview",
    "topics",
    "documents",
    "map",
    "themes",
    "groups",
    "periods",
    "values",
    "settings",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(fitted, tmp_path_factory):
    model, path = (
        copy.copy(fitted).rename({1: MARKUP}),
        tmp_path_factory.mktemp("report") / "a.html",
    )
    return model.report(TEXTS, path, groups=SHOPS, dates=DATES, values=range(122), overwrite=True)


@pytest.fixture
def page(browser, report):
    page, requests, errors = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(report.as_uri())
    yield page
    assert ({url.partition(":")[0] for url in requests} <= {"file", "blob"}, errors) == (True, [])
    assert (page.title(), page.locator("img").count()) == ("Topics in your documents", 0)
    page.close()


def go(page, view):
    page.click(f"nav a[href='#{view}']")
    expect(page.locator(f"#{view}")).to_be_visible()


def test_the_page_shows_each_topic_and_what_it_leaves_out(page, fitted):
    assert "contains the documents" in page.inner_text("header")
    sizes = page.locator("[data-count=top] .sizes .value a").all_text_contents()
    assert sizes == [*map(str, sorted(map(LABELS.count, THEMES), reverse=True)), "2"]
    for theme in THEMES:
        topic = fitted.topics_[topic_of(fitted, theme)]
        card = page.locator(f"#topic-{topic.topic}")
        assert card.locator(".word").all_text_contents() == topic.words
        marked = set(card.locator("mark.level-3").all_text_contents())
        assert marked
        assert marked <= {*THEMES[theme].split(), PHRASES[theme]}
        figure = page.locator(
            f"[data-count=top] .trends figure:has(a[href='#topic-{topic.topic}'])"
        )
        assert figure.locator("rect").all_text_contents() == [
            f"{MONTHS[theme][:7]}: 100% of {LABELS.count(theme)}"
        ]
    assert "leaves out 2 documents with no date" in page.text_content("#periods")


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("STRASSE", sum("Straße" in text for text in TEXTS)),
        ("pizz", 0),
        ("pizz*", sum("pizza" in text for text in TEXTS)),
        ("document", 1),  # in the markup, and not in the rows' labels
        ("wasn't", 1),
        ("wasn", 0),
        ("cafe’s fault", 1),
        ("“well known fault”", 1),
        ('"fault well"', 0),
        ('"wel* known"', 1),
        ("lodz", 1),
        ("love acme", 1),
        ("服务", 1),
        ("(", 1),
    ],
)
def test_search_matches_whole_words_of_whole_texts(page, query, count):
    page.fill("#search", query)
    assert page.inner_text("#found").startswith(f"{count} of 122 documents match")
    assert sum(map(int, page.locator("#by-topic b").all_text_contents())) == count
    assert bool(page.locator("#hits .hit").count()) == bool(count)


def test_filters_combine_back_restores_them_and_the_selection_is_saved(page, fitted):
    food = topic_of(fitted, "food")
    shop = next(n for n in range(120) if "pizza" in TEXTS[n] and LABELS[n] == "food") % 20
    page.fill("#search", "piz")
    page.fill("#search", "pizza")
    page.select_option("[name=topic]", str(food))
    page.select_option("[name=group]", label=SHOPS[shop])
    expected = {
        t.replace("&amp;", "&")
        for n, t in enumerate(TEXTS[:120])
        if "pizza" in t and LABELS[n] == "food" and n % 20 == shop
    }
    assert set(page.locator("#hits p").all_text_contents()) == expected != set()
    assert set(page.locator("#hits .hit").all_text_contents()) == {"pizza"}
    attended = set(page.locator("#hits [class^=level]").all_text_contents())
    assert set() < attended <= {*THEMES["food"].split(), PHRASES["food"]}

    page.locator("#hits a").first.press("Enter")
    expect(page.locator(f"#topic-{food} h3")).to_be_focused()
    page.go_back()
    expect(page.locator("#search")).to_have_value("pizza")
    with page.expect_download() as saving:
        page.click("#save")
    header, *rows = csv_rows(saving.value.path())
    assert header[:2] + header[4:5] == ["row", "text", "group"]
    assert {row[1].replace("&amp;", "&") for row in rows} == expected
    assert all([TEXTS[int(row[0]) - 1], SHOPS[shop]] == [row[1], row[4]] for row in rows)
    for _ in range(3):
        page.go_back()
    expect(page.locator("#overview")).to_be_visible()


def test_every_document_is_reachable_and_none_becomes_a_formula(page):
    go(page, "documents")
    while page.is_visible("#more"):
        page.click("#more")
    assert page.locator("#hits li").count() == 122
    go(page, "overview")
    page.get_by_role("link", name="Count top topics").first.click()
    page.click(".sizes .none a:visible")
    expect(page.locator("#hits li")).to_have_count(2)
    page.click("#hits button")
    assert TEXTS[-2] in page.locator("#hits p").all_text_contents()
    with page.expect_download() as saving:
        page.click("#save")
    assert {row[1] for row in csv_rows(saving.value.path())[1:]} == {TEXTS[-2], "'" + TEXTS[-1]}


def test_a_saved_selection_has_the_cells_of_the_labelled_table(page, fitted, tmp_path):
    texts = [f"@ann thanks, it's here! {text}" for text in reviews(40)[0]]
    shops = [f"=shop{n}" for n in range(40)]
    page.goto(fitted.report(texts, tmp_path / "a.html", groups=shops).as_uri() + "#documents")
    with page.expect_download() as saving:
        page.click("#save")
    found = {int(row[0]): (row[1], row[4]) for row in csv_rows(saving.value.path())[1:]}
    assert found == {n + 1: (texts[n], f"'{shops[n]}") for n in range(40)}


def test_the_chart_divides_mentions_by_tone_and_leads_to_their_clauses(page, tmp_path, plain_tones):
    texts, answers = opinions()
    codes = ["; ".join(answer) for answer in answers[:60]] + [None] * 180
    model = TopicModel(embeddings="builtin", tone=True).fit(texts, codes)
    page.goto(model.report(texts, tmp_path / "a.html").as_uri())
    said = [answer["Price"] for answer in answers if "Price" in answer]
    complaints = [clause for clause, tone in said if tone == "complaint"]
    line = page.locator(".sizes li:visible", has_text="Price")
    part, whole = (line.locator(name).bounding_box()["width"] for name in (".complaint", ".bar"))
    assert part / whole == pytest.approx(len(complaints) / len(said), abs=0.01)

    line.locator(".value a").click()
    expect(page.locator("#found")).to_contain_text(f"{len(said)} of 240")
    page.go_back()
    line.locator(".topic-link").click()
    card = page.locator(".topic:target")
    card.get_by_label(f"complaint ({len(complaints)})").check()
    assert card.locator(".quotes li:visible > bdi").all_text_contents() == complaints
    assert Axe().run(page).response["violations"] == []


def test_back_returns_to_the_document_and_steps_over_a_filters_keystrokes(page):
    go(page, "documents")
    for _ in range(3):
        page.click("#more")
    link = page.locator("#hits li").nth(80).locator("a")
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    link.click()
    expect(page.locator("#topics")).to_be_visible()
    page.go_back()
    expect(page.locator("#hits li").nth(80)).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(top, abs=2)

    for _ in range(3):
        page.locator("[name=group]").press("ArrowDown")
    assert page.url.endswith("group=2")
    page.go_back()
    assert page.url.endswith("#documents")


def test_headers_stay_in_view_and_the_command_covers_no_field_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 300})
    go(page, "topics")
    field = page.locator("#topic-0 .new-name")
    field.evaluate("field => field.scrollIntoView({block: 'end'})")
    field.press_sequentially("A new name")
    box = field.bounding_box()
    on_top = "([x, y]) => document.elementFromPoint(x + 5, y + 5).className"
    assert page.evaluate(on_top, [box["x"], box["y"]]) == "new-name"

    go(page, "groups")
    page.add_style_tag(content="td { height: 200px }")
    box = page.locator("#groups .scroll:visible")
    box.evaluate("box => box.scrollTo(300, 300)")
    corner = box.locator("thead th").first.bounding_box()
    assert box.evaluate("box => box.scrollTop") == 300
    assert [corner["x"], corner["y"]] == pytest.approx([*box.bounding_box().values()][:2], abs=3)


def test_a_space_follows_each_full_stop(fitted, tmp_path):
    path = fitted.report([*TEXTS, ""], tmp_path / "a.html", groups=[*LABELS, *"abc"])
    prose = re.findall(r'<p class="(?:lead|note)">(.*?)</p>', path.read_text(), re.DOTALL)
    assert "no topic. 1 has" in prose[0]
    assert not re.findall(r"[a-z\d]\.[A-Z]", " ".join(prose))


def test_the_map_and_the_tree_lead_to_documents(page):
    go(page, "map")
    x, y = page.evaluate("JSON.parse(document.getElementById('corpus').textContent).place[0]")
    page.click("#dots", position={"x": x, "y": y})
    expect(page.locator("#found")).to_contain_text("1 of 122")
    go(page, "themes")
    theme = page.locator(".tree > li:has(details) > .value a")
    size = theme.inner_text()
    theme.click()
    expect(page.locator("#found")).to_contain_text(f"{size} of 122")


def test_the_pages_command_makes_its_edits(page, saved, tan_ntm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(saved, Path("results/Q1 topics"))
    source = write(Path("your documents"), "\n".join(TEXTS[:30]))
    assert tan_ntm("report", folder, source, "--out", "a.html")[0] == 0
    page.goto((tmp_path / "a.html").as_uri())
    go(page, "topics")
    name = "It's $(late) & lost"
    page.select_option("#topic-2 .partner", "0")
    page.fill("#topic-2 .new-name", name)
    assert tan_ntm(*shlex.split(page.inner_text("#command"))[1:])[0] == 0
    assert [topic.name == name for topic in TopicModel.load(folder).topics_] == [True, False]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_every_view_fits_is_legible_and_is_accessible(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    for view in VIEWS:
        go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate(
            "[...document.querySelectorAll('.name')].every(n => n.scrollWidth <= n.clientWidth)"
        )
        assert page.locator("#groups .more").first.is_visible() == (view == "groups")
    assert page.evaluate("getComputedStyle(document.querySelector('.island a')).fontSize") == "13px"
    page.evaluate("document.body.classList.remove('scripted')")  # all views at once
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


def test_print_has_every_column(page):
    pages = pypdfium2.PdfDocument(page.pdf(format="A4"))
    printed = "".join(each.get_textpage().get_text_bounded() for each in pages)
    assert {*re.findall(r"shop\d\dx", printed)} == {*SHOPS[:-1]}
    assert all(heading in printed for heading in ("Findings", "Over time", "Settings and scores"))


def test_the_map_prints_alike_whether_or_not_it_was_opened(page):
    def printed():
        pages = pypdfium2.PdfDocument(page.pdf(format="A5"))
        own = next(each for each in pages if "an island" in each.get_textpage().get_text_bounded())
        return own.render(scale=2).to_numpy().astype(int)

    page.add_style_tag(content="#islands { --unit: 0.7px !important }")  # as a large map shrinks
    unopened = printed()
    page.reload()
    page.add_style_tag(content="#islands { --unit: 0.7px !important }")
    go(page, "map")
    page.screenshot()
    assert np.mean(np.abs(printed() - unopened) > 60) < 0.0001


def test_a_sample_is_named_beside_every_count(page, fitted, tmp_path, monkeypatch):
    monkeypatch.setattr(excerpts, "MAX_CHARACTERS", 5_000)
    page.goto(fitted.report(TEXTS[:120], tmp_path / "report.html").as_uri() + "#documents?q=the")
    held = int(re.search(r"random sample of (\d+)", page.inner_text("header"))[1])
    assert 40 < held < 60
    assert page.inner_text("#found").startswith(f"{held} of {held} documents in the sample")
    assert all(
        "in the sample" in count for count in page.locator("#by-topic b").all_text_contents()
    )


def test_an_excerpt_is_where_the_attention_is(fitted):
    text = "and so on " * 200 + "the pizza had cheese " + "and so forth " * 200
    pieces = excerpt(text, fitted.explain(text).words)
    shown = "".join(piece for piece, _ in pieces)
    assert "the pizza had cheese" in shown
    assert shown[0] == shown[-1] == "…"
    assert len(shown) <= EXCERPT + 4


def test_related_topics_are_neighbours_on_the_map():
    similar = np.zeros((12, 12))
    pairs = [(n, 11 - n) for n in range(6)]
    for a, b in pairs:
        similar[a, b] = similar[b, a] = 0.5
    drawn = draw_map(similar, np.arange(13))
    assert len(np.unique(drawn.centres, axis=0)) == 13
    assert all(
        np.linalg.norm(drawn.centres[a] - drawn.centres[b]) < 1.3 * CELL_WIDTH for a, b in pairs
    )


def test_groups_are_ordered_and_bounded():
    assert by_group("g", ["10", "9", "b 10", "b 9", " ", "A"]).labels == [
        "9",
        "10",
        "(blank)",
        "A",
        "b 9",
        "b 10",
    ]
    many = by_group("g", [f"shop {number}" for number in range(100)])
    assert (many.labels[-1], np.bincount(many.parts)[-1]) == ("77 others", 77)


@pytest.mark.parametrize(
    ("days", "unit", "first"),
    [(20, "day", "2024-01-03"), (100, "week", "2024-01-01"), (2000, "quarter", "2024 Q1")],
)
def test_the_period_follows_the_span_of_the_dates(days, unit, first):
    periods = by_period([date(2024, 1, 3) + timedelta(n % days) for n in range(2000)] + [None])
    assert (periods.title, periods.labels[0], periods.parts[-1]) == (unit, first, -1)
    assert periods.parts.max() == len(periods.labels) - 1


def test_of_three_topics_the_two_that_share_words_are_related():
    favoured = np.array([[1, 1, 1, 0, 0, 0, 0, 0], [0, 0, 1, 1, 1, 0, 0, 0], [0] * 5 + [1] * 3])
    centred = favoured - favoured.mean(axis=0)
    similar = similarities(centred @ centred.T)
    assert [related(similar, topic) for topic in range(3)] == [[1], [0], []]


@pytest.mark.filterwarnings("ignore:.*no known word")
def test_a_sample_is_coded_by_keyboard_across_a_reload_and_read_back(browser, tmp_path):
    model = TopicModel(3, embeddings="builtin").fit(TEXTS).rename({1: f"={MARKUP}", 2: "Post"})
    drawn, page = model.review(), browser.new_page(offline=True)
    page.goto(model.report(TEXTS, tmp_path / "a.html").as_uri() + "#review")
    assert page.inner_text("#to-code").split() == unescape(drawn["text"][0]).split()

    def press(*keys):
        for key in keys:
            is_key = key in ("Enter", "Delete", "ArrowLeft", "ArrowRight")
            (page.keyboard.press if is_key else page.keyboard.type)(key)

    press("Enter", "Delete", "Enter", "ArrowRight", "Delete", "pos", "Enter", "1", "Enter", "Enter")
    page.reload()
    assert page.inner_text("#progress").startswith("Text 5 of")
    press("Delete", "Sweets", "Enter", "Enter")
    with page.expect_download() as saving:
        page.click("#save-codes")
    saving.value.save_as(tmp_path / "review.csv")
    assert page.locator("img").count() == 0
    page.close()

    with pytest.warns(UserWarning, match="skipped"):
        found = model.read_review(tmp_path / "review.csv").document_table(TEXTS)
    found = found.iloc[drawn["row"][:5] - 1].fillna({"mentions": "none", "coded": ""})
    assert found["coded"].tolist() == ["yes", "yes", "", "yes", "yes"]
    both = f"{model.topics_[1].name_in_a_list}; Post"
    assert found["mentions"].iloc[[1, 3, 4]].tolist() == ["none", both, "Sweets"]
    assert found["top_topic_name"].iloc[3] == "Post"
