import numpy as np
import pytest
from scipy.sparse import csr_array

from lateen.data.column import Column
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.tokens import Tokens
from lateen.kernels.draft import carrying


def test_opinions_multiply_and_leave_the_impossible_so():
    odds, factors = np.array([0.8, 0.2, 0]), np.log([1, 4, 100])
    assert Opinion.blank(np.array([0])).swayed(odds, factors) == pytest.approx([0.5, 0.5, 0])
    assert Opinion.blank(np.array([0]), power=0.5).swayed(odds, 0) == pytest.approx([2 / 3, 1 / 3, 0])


def test_an_opinion_follows_its_sentences_into_another_text():
    opinion = Opinion.blank(np.array([0, 1, 3]))
    opinion.arcs[:], opinion.tags[:, 0] = [1, 2, 3, 4, 5], [6, 7, 8]
    moved = carrying.placed(opinion, np.array([0, 2, 3, 4]), np.array([1, -1, 0]), is_informed=False)
    assert moved.arcs.tolist() == [2, 3, 4, 5, 0, 1] and moved.tags[:, 0].tolist() == [7, 8, 0, 6]


def test_sure_links_carry_a_tree_through_any_word_order():
    heads, order = np.array([2, 0, 4, 2, 4]), np.array([3, 0, 4, 1, 2])
    found = carrying._arcs(np.eye(5)[order], heads).argmax(1)
    assert order[found].tolist() == np.where(heads > 0, heads - 1, np.arange(5))[order].tolist()


def test_a_translation_speaks_of_a_words_tag_only_where_it_is_surer_than_the_draft():
    tokens = Tokens(Column.of(["a", "b", "a", "c"]), np.array([0, 4]), np.zeros(4, bool), *np.zeros((2, 4), int))
    links = csr_array(np.diag([1, 1, 0.5, 0]))
    found = carrying._is_surer(tokens, links, 0.7 * links, own=np.array([0.4, 0.9, 0.8, 0.1]))
    assert found.tolist() == [True, False, True, False]
