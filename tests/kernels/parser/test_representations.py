"""Brown's merges against their objective, and embeddings on a language whose classes are known."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.special import xlogy

from lateen.data.formats.text import read_tokenized
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.kernels import parser as kernels
from lateen.kernels.classes import induce_classes
from lateen.kernels.parser.brown import merges, paths


def information(bigrams, groups):
    members = np.array([np.isin(np.arange(len(bigrams)), group) for group in [*groups, [len(bigrams) - 1]]])
    joint = members @ bigrams @ members.T / bigrams.sum()
    return xlogy(joint, joint / np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum()


@pytest.mark.parametrize("seed", range(5))
def test_each_merge_keeps_the_most_mutual_information(seed):
    random = np.random.default_rng(seed)
    ring = random.choice(8, 300, p=random.dirichlet(np.full(8, 9.0)))
    bigrams = np.bincount(ring * 8 + np.roll(ring, -1), minlength=64).reshape(8, 8).astype(float)
    groups = {leaf: [leaf] for leaf in range(7)}

    def after(pair):
        rest = [group for node, group in groups.items() if node not in pair]
        return information(bigrams, [*rest, groups[pair[0]] + groups[pair[1]]])

    for node, pair in enumerate(merges(bigrams), 7):
        assert after(pair) == pytest.approx(max(map(after, combinations(groups, 2))))
        groups[node] = groups.pop(pair[0]) + groups.pop(pair[1])
    assert len(groups) == 1


def test_paths_follow_the_merges():
    assert paths([(0, 2), (1, 3)], 3) == ["10", "0", "11"]
    assert paths([], 1) == [""]


@pytest.fixture(scope="module")
def toy():
    """Words of the kinds d, n and v, in the order d n v d n."""
    random, sizes = np.random.default_rng(0), {"d": 4, "n": 40, "v": 20}
    lines = [" ".join(f"{kind}{random.integers(sizes[kind])}" for kind in "dnvdn") for _ in range(2000)]
    return Reading("induced").corpus(Treebank.of(read_tokenized(Path(), enumerate(lines, 1))))


def kinds_by_name(clusters, words):
    found = {}
    for word in words:
        found.setdefault(clusters.names[clusters.number(word, "_")], set()).add(word[0])
    return found


def test_both_clusterings_keep_kinds_of_word_apart_under_prefix_free_names(toy):
    brown = kernels.bit_strings(induce_classes(toy, 8), toy)
    for clusters in brown, kernels.cluster_vectors(kernels.embed(toy), 30):
        assert all(len(kinds) == 1 for kinds in kinds_by_name(clusters, toy.vocabulary).values())
        assert not any(a.startswith(b) or b.startswith(a) for a, b in combinations(clusters.names, 2))


def test_a_tiny_text_gets_embeddings_and_no_more_clusters_than_words(toy):
    vectors = kernels.embed(Reading("induced").corpus(Treebank.of(read_tokenized(Path(), [(1, "a b c a")]))))
    assert vectors.words[0] == "a" and np.isfinite(vectors.values).all()
    assert len(kernels.cluster_vectors(vectors, 1000)) == 3
