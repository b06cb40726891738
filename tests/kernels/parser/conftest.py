import numpy as np
import pytest

from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.parser.tag_columns import TagColumns
from lateen.data.reading import Reading


@pytest.fixture(scope="session")
def treebank():
    return read_treebank(SAMPLE)


@pytest.fixture(scope="session")
def sample(treebank):
    return TagColumns.suited_to(treebank).read(treebank, trees=True)


@pytest.fixture(scope="session")
def training(sample):
    return sample.take(np.arange(0, len(sample), 4))


@pytest.fixture(scope="session")
def held_out(sample):
    return sample.take(np.arange(1, len(sample), 8))


@pytest.fixture(scope="session")
def running_text(treebank):
    return Reading("induced", marks="").corpus(treebank)
