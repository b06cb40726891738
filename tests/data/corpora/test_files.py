import gzip

import pytest

from lateen.data.errors import InputError
from lateen.data.files import find_files, write_text, writing
from lateen.data.text_files.lines import read_lines
from support import sample_text


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()

    return make


def found(spec):
    return [str(path) for path in find_files(spec)]


@pytest.mark.parametrize("name", ["mes données/été 1.txt", "a,b.conllu", "notes [old].txt", "~nobody-at-all"])
def test_a_name_that_exists_is_taken_as_it_is(folder, name):
    folder(name)
    assert found(name) == [name]


def test_lists_keep_their_order_and_globs_are_sorted(folder):
    folder("b.txt", "a.txt", "c.dp", "README.txt")
    assert found("c.dp, *.txt,") == ["c.dp", "a.txt", "b.txt"]
    assert found("READ*") == ["README.txt"]


def test_a_list_may_be_longer_than_any_path(folder):
    names = [f"part-{number}.conllu" for number in range(400)]
    folder(*names)
    assert found(",".join(names)) == names


def test_a_folder_stands_for_its_corpus_files(folder):
    folder("ud/x-train.conllu", "ud/x-train.txt", "ud/x-dev.conllu.gz", "ud/README.md", "ud/stats.xml")
    folder("text/licence-plates.txt", "text/b.txt~", "text/.DS_Store", "text/Thumbs.db", "text/LICENSE")
    assert found("ud") == ["ud/x-dev.conllu.gz", "ud/x-train.conllu"]
    assert found("text") == ["text/licence-plates.txt"]


def test_deeper_folders_need_the_glob_that_the_message_gives(folder):
    folder("wsj/00/a.mrg", "wsj/01/deep/b.mrg")
    with pytest.raises(InputError, match=r"give wsj/\*\*"):
        find_files("wsj")
    assert found("wsj/**") == ["wsj/00/a.mrg", "wsj/01/deep/b.mrg"]
    assert found("wsj/*0") == ["wsj/00/a.mrg"]


@pytest.mark.parametrize("spec", ["absent", "*.absent", "", ",", "here,absent", "x" * 5000], ids=lambda spec: spec[:12])
def test_a_missing_file_is_refused(folder, spec):
    folder("here")
    with pytest.raises(InputError, match="no such file"):
        find_files(spec)


def test_a_broken_link_is_named(tmp_path):
    (tmp_path / "link.txt").symlink_to("absent")
    with pytest.raises(InputError, match=r"link\.txt: No such file"):
        list(read_lines(*find_files(tmp_path / "*.txt")))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_lines_are_numbered_alike_through_a_long_file(tmp_path, end, pack):
    lines = [f"é{number}\u2028\x0c" * (number % 5) for number in range(1, 3000)]
    (tmp_path / "f").write_bytes(pack("".join(f"\ufeff{line}{end}" for line in lines).encode()))
    assert list(read_lines(tmp_path / "f")) == list(enumerate(lines, 1))


@pytest.mark.parametrize("line", [1, 2, 5000])
def test_the_line_in_another_encoding_is_named(refusal, read, line):
    content = ("plain words here\n" * (line - 1) + "café au lait\n").encode("latin-1")
    assert refusal(content) == f"{line}: not utf-8 text; name its encoding with --encoding"
    assert read(content, encoding="latin-1").forms[-3] == "café"


def test_utf_16_is_read_once_it_is_named(refusal, read):
    content = sample_text(3).encode("utf-16")
    assert "--encoding" in refusal(content)
    assert "--encoding" in refusal(content[:-1], encoding="utf-16")
    assert read(content, encoding="utf-16").forms == read(sample_text(3)).forms


@pytest.mark.parametrize("encoding", ["klingon", "hex", ""])
def test_an_unknown_encoding_is_refused(read, encoding):
    with pytest.raises(InputError, match="no such encoding"):
        read("a b c", encoding=encoding)


@pytest.mark.parametrize("content", [b"", b" \n\t\n", b"\xef\xbb\xbf", gzip.compress(b"", mtime=0)])
def test_an_empty_file_is_refused(refusal, content):
    assert refusal(content) == "1: the file is empty"


@pytest.mark.parametrize("content", [b"PK\3\4\0\0", b"\0" * 100_000, bytes(range(256))], ids=["zip", "zeros", "bytes"])
def test_a_binary_file_is_refused(refusal, content):
    assert refusal(content).startswith("1: a binary file")


def test_a_gzip_file_cut_anywhere_is_refused(refusal):
    packed = gzip.compress(sample_text(40).encode())
    for size in [*range(2, len(packed), 97), len(packed) - 1]:
        assert "cut short or damaged" in refusal(packed[:size])
    assert "cut short or damaged" in refusal(packed[:-8] + bytes(8))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_text(path := tmp_path / "new" / "file", "old é")
    with pytest.raises(KeyError), writing(path) as file:
        file.write(b"half")
        raise KeyError
    assert path.read_text("utf-8") == "old é"
    assert list(path.parent.iterdir()) == [path]
