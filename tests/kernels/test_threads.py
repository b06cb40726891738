import multiprocessing
import threading
import weakref

import pytest

from lateen.data.errors import InputError
from lateen.kernels.parallel.threads import in_threads


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("LATEEN_THREADS", "3")


def meet():
    """Ends only if three threads are at work at once."""
    barrier = threading.Barrier(3, timeout=60)
    assert sorted(in_threads(lambda _: barrier.wait(), range(3))) == [0, 1, 2]


def test_nested_calls_keep_their_order():
    rows = in_threads(lambda row: in_threads(lambda column: (row, column), range(7)), range(9))
    assert rows == [[(row, column) for column in range(7)] for row in range(9)]


def test_an_error_on_any_thread_reaches_the_caller():
    barrier, caller = threading.Barrier(3, timeout=60), threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda _: barrier.wait() / (threading.get_ident() == caller), range(3))


def test_a_call_that_found_no_helper_keeps_nothing_alive():
    barrier = threading.Barrier(3, timeout=60)

    def is_freed(_):
        barrier.wait()
        held = weakref.ref(value := set())
        in_threads(value.add, [1, 2])
        del value
        freed = held() is None
        barrier.wait()
        return freed

    assert in_threads(is_freed, range(3)) == [True] * 3


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own():
    meet()
    (child := multiprocessing.get_context("fork").Process(target=meet)).start()
    child.join()
    assert child.exitcode == 0


def test_a_count_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("LATEEN_THREADS", "auto")
    with pytest.raises(InputError, match="LATEEN_THREADS=auto: expected a whole number"):
        in_threads(abs, range(2))
