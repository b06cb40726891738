"""What a linguist reads off a report, in a real browser, against counts that are made here from the files."""

from collections import Counter

import pytest

from lateen.data.grammar import Counts, Grammar
from lateen.data.reading import Reading
from lateen.workflows import EM, api
from lateen.workflows.grammar.rules_report import describe_grammar
from lateen.workflows.reports.builder import Report, names_of
from lateen.workflows.reports.trees import Tree
from support import corpus_of, sample_text

HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyz", "אבגדהוזחטיכלמנסעפצקרשתךםןף")


def rows_under(page, title):
    table = page.locator(f"details:has(> summary:text-is('{title}')) table").first
    return table.locator("tr:has(td)").evaluate_all("all => all.map(row => [...row.cells].map(c => c.textContent))")


def middles(locator):
    return locator.evaluate_all("all => all.map(e => e.getBoundingClientRect()).map(box => box.x + box.width / 2)")


@pytest.fixture(scope="module")
def ensemble():
    """Two members. Each has a rule that is nearly all of its row, and was never used."""
    categories = corpus_of().categories
    members = [Counts.empty(categories) for _ in range(2)]
    noun, adjective, conjunction, determiner = map(categories.names.index, ("NOUN", "ADJ", "CCONJ", "DET"))
    for member, before, after in zip(members, (10, 22), (180, 188), strict=True):
        member.child[noun, :, 0, adjective, 0] = before, after
        member.child[noun, 1, 0, [determiner, conjunction], 0] = 1600, 56
        member.child[conjunction, 0, 0, noun, 0] = 3e-6
        member.root[1, noun] = 50
    return Grammar(members, Reading())


def test_shades_and_word_order_follow_the_mean_counts(ensemble, show):
    describe_grammar(report := Report("rules"), ensemble)
    page = show(report.html())
    assert rows_under(page, "Word order") == [
        ["DET under NOUN", "1600", "0%", "100%"],
        ["ADJ under NOUN", "200", "8%", "92%"],
        ["CCONJ under NOUN", "56", "0%", "100%"],
    ]
    shade = "cell => [cell.title, Number(getComputedStyle(cell).backgroundColor.match(/[\\d.]+/g)[3] ?? 1)]"
    cells = page.locator(".heat", has_text="(columns)").locator("td").evaluate_all(f"all => all.map({shade})")
    assert [tip for tip, ink in sorted(cells, key=lambda cell: -cell[1]) if ink] == [
        "DET after NOUN: 1,600 arcs, 87% of the children after NOUN",
        "ADJ after NOUN: 184 arcs, 10% of the children after NOUN",
        "CCONJ after NOUN: 56 arcs, 3% of the children after NOUN",
        "ADJ before NOUN: 16 arcs, 100% of the children before NOUN",
    ]
    assert not {"left", "right"} & set(page.locator("body").text_content().split())
    table = api.counts(ensemble).fillna("").query("count > 0.5")
    listed = [[rule.child, rule.side, rule.head, f"{rule.count:,.2f}"] for rule in table.itertuples()]
    assert [row[:4] for row in rows_under(page, "The most used rules")] == listed and len(listed) == 5


@pytest.fixture(scope="module")
def hebrew(tmp_path_factory):
    """The sample in Hebrew letters, with a sentence that is too long to draw, learned with a lexicon."""
    folder, rows = tmp_path_factory.mktemp("hebrew"), [line.split("\t") for line in sample_text(60).split("\n")]
    rows = [
        [row[0], row[1].lower().translate(HEBREW), *row[2:]] if row[1:] else row for row in rows if row[0][:1] != "#"
    ]
    for length in 40, 101:
        rows[-1:] = [[str(n + 1), "של", "_", "ADP", "_", "_", str(n), "dep", "_", "_"] for n in range(length)] + [
            [""]
        ] * 2
    (folder / "he.conllu").write_text("\n".join(map("\t".join, rows)), "utf-8")
    entries = {"the": "DET", "a": "DET", "of": "ADP", "city": "NOUN", "approved": "VERB"}
    (folder / "lexicon").write_text(
        "".join(f"{word.translate(HEBREW)} {tag}\n" for word, tag in entries.items()), "utf-8"
    )
    options = {"tags": "induced", "lexicon": folder / "lexicon", "iterations": 1, "store": folder / "store"}
    return api.run(EM, corpus=folder / "he.conllu", **options)


@pytest.fixture(scope="module")
def page(hebrew, show):
    return show(hebrew.report.html())


def test_classes_are_listed_with_their_words(hebrew, page):
    rows = rows_under(page, "Word classes")
    classes, tokens = hebrew.grammar.members[0].categories, api.tokens(hebrew.parsed).query("tag != 'PUNCT'")
    held = {name: Counter() for name in classes.names}
    for word in tokens.form:
        held[classes.names[classes.number(word, "_")]][word] += 1
    assert {name: (int(size), int(kinds)) for name, size, kinds, _ in rows} == {
        name: (words.total(), len(words)) for name, words in held.items() if words
    }
    for name, _, _, listed in rows:
        words = [word.strip(" \u2066\u2069") for word in listed.split(", ")]
        assert [held[name][word] for word in words] == sorted(held[name].values(), reverse=True)[:10]
        assert name.partition(":")[2] in ("", words[0])
    tree = page.locator("svg.tree").first
    for word, name in zip(
        *(tree.locator(f".{row} text").all_text_contents() for row in ("word", "class")), strict=True
    ):
        assert word in held[name] if name else not word.isalnum()


def test_gold_word_order_is_counted_from_the_file(hebrew, page):
    arcs = Counter(
        (f"{tag} under {sentence.upos[head - 1]}", child < head)
        for sentence in hebrew.parsed.treebank.sentences
        for child, (tag, head) in enumerate(zip(sentence.upos, map(int, sentence.heads), strict=True), 1)
        if head
    )
    rows = rows_under(page, "Word order")
    assert sum(int(row[4]) > 10 for row in rows) > 2
    for pair, *_, count, before in rows:
        assert int(count) == arcs[pair, True] + arcs[pair, False]
        assert before == (f"{100 * arcs[pair, True] / int(count):.0f}%" if int(count) else "")


def test_trees_run_from_the_right_and_reach_long_sentences(page):
    assert page.get_by_text("These are 8 of 62 sentences").count() == 1
    assert page.get_by_text("None of over 100 tokens is drawn, and the text has 1 of those").count() == 1
    longest = page.locator("details", has_text="Sentence 61: 40 tokens")
    assert longest.locator("blockquote").text_content() == " ".join(["של"] * 40)
    assert longest.locator("blockquote").evaluate("e => getComputedStyle(e).direction") == "rtl"
    places = middles(longest.locator(".word text"))
    assert places == sorted(places, reverse=True)
    assert places[-1] < 0 < places[0] < page.viewport_size["width"]  # It opens at its first word.


@pytest.mark.parametrize(("words", "way"), [(["كتاب", "UN", "جديد"], -1), (["the", "word", "كتاب"], 1)])
def test_arrows_end_on_their_words_in_either_direction(show, words, way):
    page = show(Tree(words, ["_"] * 3, [2, 0, 2])._repr_html_())
    places = middles(page.locator(".word text"))
    assert places[::way] == sorted(places)
    tips = middles(page.locator(".parsed path:last-child"))
    assert sorted(tips) == pytest.approx(sorted(places), abs=2)


def test_training_figures_are_not_passed_off_as_a_test(hebrew, page):
    text = page.locator("body").text_content()
    assert "test text" not in text and "on 62 training sentences" in text and "whole training text" in text
    assert hebrew.scores["tested_on_training_text"]


def test_titles_name_few_files_with_their_folders():
    assert names_of(["/ud/sv/a", "/ud/sv/b", "/ud/ja/a", "/c", "/d"]) == "sv/a, b, ja/a and 2 more"
