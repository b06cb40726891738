"""Maximum spanning trees with one root: Chu-Liu-Edmonds along a growing path (Tarjan 1977), in O(n²)."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined, kernel


@kernel
def spanning_trees(scores: Floats, offsets: Ints) -> Ints:
    """The best trees, crossings allowed, for finite scores that are laid out as `projective_trees` takes them."""
    widest = 0
    for sentence in range(len(offsets) - 1):
        widest = max(widest, offsets[sentence + 1] - offsets[sentence])
    heads, at = np.empty(offsets[-1], np.int32), 0
    rows, costs = np.empty(2 * widest * (widest + 1)), np.empty(2 * widest)
    scratch = np.empty((4, 2 * widest + 1), np.int32)
    for sentence in range(len(offsets) - 1):
        n = offsets[sentence + 1] - offsets[sentence]
        for word in range(n):
            row, given = rows[word * (n + 1) :], scores[at + word * n :]
            for head in range(n):
                row[head] = given[head]
            row[n], row[word] = given[word], -np.inf
        if n:
            _best_tree(n, rows, costs, scratch, heads[offsets[sentence] :])
        at += n * n
    return heads


@inlined
def _best_tree(n: int, rows: Floats, costs: Floats, scratch: Ints, heads: Ints) -> None:
    """Nodes are words and then cycles. A node's row scores the arc into it from each word, and last from the root.

    Cycles are shrunk until one node is left, and only that one takes the root, so the tree has a single root.
    """
    sources, parents, outermost, path = scratch[0], scratch[1], scratch[2], scratch[3]
    for word in range(n):
        outermost[word], sources[word] = word, -1
    node, nodes, depth, shrunk = 0, n, 0, 1
    while shrunk < n:
        row, source, cost = rows[node * (n + 1) :], 0, -np.inf
        for word in range(n):
            if row[word] > cost:
                source, cost = word, row[word]
        sources[node], costs[node], parents[node], path[depth] = source, cost, -1, node
        depth, node = depth + 1, outermost[source]
        if sources[node] < 0:
            continue
        cycle, member = rows[nodes * (n + 1) :], -1
        for word in range(n + 1):
            cycle[word] = -np.inf
        while member != node:
            depth, shrunk, member = depth - 1, shrunk + 1, path[depth - 1]
            row, cost, parents[member] = rows[member * (n + 1) :], costs[member], nodes
            for word in range(n + 1):
                cycle[word] = max(cycle[word], row[word] - cost)
            for word in range(n):
                outermost[word] = nodes if outermost[word] == member else outermost[word]
        for word in range(n):
            cycle[word] = -np.inf if outermost[word] == nodes else cycle[word]
        node, sources[nodes], nodes, shrunk = nodes, -1, nodes + 1, shrunk - 1

    # The arc into a cycle replaces that of the member which gave it its score. `path` marks the cycles so opened.
    sources[nodes - 1] = n
    for node in range(nodes):
        path[node] = 0
    for node in range(nodes - 2, -1, -1):
        parent = parents[node]
        source = sources[parent]
        if not path[parent] and rows[node * (n + 1) + source] - costs[node] == rows[parent * (n + 1) + source]:
            sources[node], path[parent] = source, 1
    for word in range(n):
        heads[word] = 0 if sources[word] == n else sources[word] + 1
