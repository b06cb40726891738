import pytest

from lateen.data.errors import InputError
from lateen.data.formats import read_treebank


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as the file `corpus`."""

    def read(content, **options):
        path = tmp_path / "corpus"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_treebank(path, **options)

    return read


@pytest.fixture
def words(read):
    """Each sentence's tokens, joined by spaces."""
    return lambda content, **options: [" ".join(sentence.forms) for sentence in read(content, **options).sentences]


@pytest.fixture
def refusal(read, tmp_path):
    """The one-line message for a bad file, from its line number on."""

    def refusal(content, **options):
        with pytest.raises(InputError) as caught:
            _ = read(content, **options).heads
        message = str(caught.value)
        assert message.startswith(f"{tmp_path / 'corpus'}:") and "\n" not in message
        return message.removeprefix(f"{tmp_path / 'corpus'}:")

    return refusal


@pytest.fixture
def tagged(read):
    """A treebank from lines of word/TAG."""
    return lambda *sentences: read("\n".join(sentences), format="slashed")
