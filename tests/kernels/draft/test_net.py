import numpy as np
import pytest
from autograd import grad

from lateen.data.arrays import offsets_of
from lateen.data.draft.inputs import Inputs, Supervision
from lateen.kernels.draft.batches import Batches
from lateen.kernels.draft.memory import remembered
from lateen.kernels.draft.net import new_net, no_dropout, scores
from lateen.kernels.draft.roles import roles_in
from lateen.kernels.draft.training import Schedule, loss, trained
from lateen.kernels.monitor import Monitor

LAYERS, LENGTHS = ["line", "induced", "own"], np.array([5, 4, 1, 4])


@pytest.fixture
def examples():
    rng, count = np.random.default_rng(0), LENGTHS.sum()
    table, columns = rng.integers(-40, 40, (6, 5), np.int8), rng.integers(-40, 40, (count, 3), np.int8)
    induced = rng.integers(0, 60, (LENGTHS**2).sum(), np.uint8)
    inputs = Inputs(table, rng.integers(6, size=count), columns, offsets_of(LENGTHS), induced)
    heads = np.array([2, 0, 2, -1, 3, 0, 1, 2, 3, 0, 2, 3, 4, 0])
    return Supervision(inputs, rng.integers(-1, 17, count), heads, rng.integers(-1, 37, count))


@pytest.fixture
def net():
    return new_net(8, 8, LAYERS, np.random.default_rng(1))


def test_memory_is_the_gated_average_of_the_tokens_on_each_side():
    gates, values = np.random.default_rng(0).normal(size=(2, 2, 4, 2)).astype(np.float32)
    memory = remembered(gates.reshape(8, 2), values.reshape(8, 2), np.array([4, 3])).reshape(2, 4, 2)
    keep = (1 + gates / np.sqrt(1 + gates**2)) / 2
    for sentence, length in enumerate([4, 3]):
        for token in range(length):
            for side, others in enumerate([range(token - 1, -1, -1), range(token + 1, length)]):
                k, v = keep[sentence, list(others), side], values[sentence, list(others), side]
                expected = sum(v[n] * (1 - k[n]) * k[:n].prod() for n in range(len(k)))
                assert memory[sentence, token, side] == pytest.approx(expected, abs=1e-6)


def test_gradients_agree_with_finite_differences(examples, net):
    """The `own` layer's arcs are held constant in the gradient, so it is left out here."""
    arguments = LAYERS[:2], Batches(examples.inputs).of(np.arange(4)), examples, no_dropout
    slopes = grad(loss)(net.weights, *arguments)
    for name in "input", "0 gates", "0 values", "1 head", "last trust", "last child's distances", "pair":
        step = 0.002 * slopes[name] / np.linalg.norm(slopes[name])
        up, down = (loss(net.weights | {name: net.weights[name] + sign * step}, *arguments) for sign in (1, -1))
        assert (up - down) / 2 == pytest.approx((slopes[name] * step).sum(), rel=0.05)


def test_padding_and_other_sentences_change_nothing(examples, net):
    batches = Batches(examples.inputs)
    alone, padded = (scores(LAYERS, net.weights, batches.of(np.array(chosen))) for chosen in ([1], [0, 1]))
    assert np.allclose(alone.arcs[-1][0], padded.arcs[-1][1, :4, :4], atol=1e-5)
    assert np.allclose(alone.tags, padded.tags[5:9], atol=1e-5)


def test_training_fits_the_examples_and_resumes_to_the_same_weights(examples, net):
    class Keeping(Monitor):
        saved = None

        def checkpoint(self, state):
            Keeping.saved = [state[0], *({name: array.copy() for name, array in part.items()} for part in state[1:])]

        def resume(self):
            return Keeping.saved

    whole, resumed = (trained(net, examples, Schedule(105, 0.02, dropout=0.02), 0, Keeping()) for _ in range(2))
    assert Keeping.saved[0] == 200
    assert all(np.array_equal(whole.weights[name], resumed.weights[name]) for name in net.weights)
    arguments = LAYERS, Batches(examples.inputs).of(np.arange(4)), examples, no_dropout
    assert loss(whole.weights, *arguments) < loss(net.weights, *arguments) / 4


def test_roles_of_a_certain_tree():
    arcs = np.eye(3, dtype=np.float32)[[2, 2, 2]].ravel()
    roles = roles_in(arcs, np.array([0, 3]), np.eye(3, dtype=np.float32))
    assert roles[:, :5].argmax(1).tolist() == [4, 3, 2] and roles[2, 5:7].tolist() == [1, 0]
    assert roles[:, 7:].tolist() == [[0, 0, 1], [0, 0, 1], [0, 0, 0]]
