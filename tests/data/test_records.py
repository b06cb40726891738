import io
import random
import re

import numpy as np
import pytest

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.reading import Reading
from support import CHECKOUT


@records.record
class Sample:
    table: np.ndarray
    rest: dict


VALUE = Sample(
    np.arange(12.0).reshape(3, 4).T, {"é": [None, True, 2**70, float("inf"), "=1+1"], "none": np.zeros((0, 2))}
)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "value.npz"


@pytest.mark.parametrize("compress", [True, False])
def test_a_value_comes_back_with_its_notes(file, compress):
    records.save(VALUE, file, {"note": 1}, compress)
    loaded = records.load(file, Sample)
    assert np.array_equal(loaded.table, VALUE.table) and loaded.rest["é"] == VALUE.rest["é"]
    assert records.fingerprint(loaded) == records.fingerprint(VALUE) and records.load_notes(file) == {"note": 1}


def test_a_users_record_may_be_named_like_one_of_lateens(file):
    theirs = records.record(type("Reading", (), {"__annotations__": {"pages": int}}))
    records.save([theirs(3), Reading("upos")], file)
    assert list(map(type, records.load(file, list))) == [theirs, Reading]
    assert records.pack(Reading("upos"), {})["record"] == "Reading" and records.pack(VALUE, {})["record"] == "Sample"


def test_fingerprints_tell_apart_what_differs():
    zeros = np.zeros(4, np.int64)
    values = [1, 1.0, True, "1", [1], {"1": 1}, zeros, zeros.reshape(2, 2), zeros.view(float), [zeros[:1], zeros[1:]]]
    assert len(set(map(records.fingerprint, values))) == len(values)


@pytest.mark.parametrize("value", [object(), {1: 2}, np.array([None]), {"a"}])
def test_what_would_need_a_pickle_is_refused(file, value):
    with pytest.raises(TypeError, match="cannot store"):
        records.save(value, file)
    assert not list(file.parent.iterdir())


@pytest.mark.parametrize("compress", [True, False])
def test_a_damaged_file_is_refused_or_read_right(file, compress):
    records.dump(VALUE, buffer := io.BytesIO(), compress=compress)
    whole, chance, refused = buffer.getvalue(), random.Random(0), 0
    for _ in range(300):
        at = chance.randrange(len(whole))
        file.write_bytes(whole[:at] + chance.choice([b"", chance.randbytes(1) + whole[at + 1 :]]))
        try:
            assert records.fingerprint(records.load(file, Sample)) == records.fingerprint(VALUE)
        except InputError as error:
            refused += str(error) == f"{file}: damaged, or not a file that Lateen wrote"
    assert refused > 200


@pytest.mark.parametrize("table", [np.ones((4, 3)), np.array([print], object)])
def test_an_array_that_was_swapped_with_numpy_is_noticed(file, table):
    records.save(VALUE, file)
    with np.load(file) as archive:
        arrays = dict(archive)
    np.savez(file, **arrays | {"array0": table})
    with pytest.raises(InputError, match="damaged"):
        records.load(file, Sample)


def test_other_faults_name_their_cause(file, monkeypatch):
    with pytest.raises(InputError, match="No such file"):
        records.load(file, Sample)
    records.save([VALUE], file)
    with pytest.raises(InputError, match="holds a list, not a Sample"):
        records.load(file, Sample)
    monkeypatch.delitem(records._RECORDS, "Sample")
    with pytest.raises(InputError, match="holds a 'Sample', whose module is not imported"):
        records.load(file, list)
    monkeypatch.setattr(records, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="newer Lateen"):
        records.load(file, list)


def test_no_two_of_lateens_records_share_the_name_by_which_files_know_them():
    files = [file for layer in ("data", "kernels", "workflows") for file in (CHECKOUT / layer).rglob("*.py")]
    names = [name for file in files for name in re.findall(r"record\nclass (\w+)", file.read_text("utf-8"))]
    assert "Reading" in names and sorted(names) == sorted(set(names))
