import pytest

from lateen.data.text_files.tables import table_rows


def cells(text, **options):
    return [row for _, row in table_rows(enumerate(text.split("\n"), 1), **options)]


@pytest.mark.parametrize(
    "text",
    [
        "the DET\n\n  walk   NOUN ",
        "the\tDET\t\nwalk\tNOUN\t\n\t\t",
        'the, DET,\n"walk", "NOUN",\n,,',
        "the;DET\n;\nwalk ;NOUN",
        "sep=|\nthe|DET\nwalk|NOUN",
    ],
)
def test_a_table_is_the_same_however_it_is_saved(text):
    assert cells(text) == [["the", "DET"], ["walk", "NOUN"]]


def test_marks_may_be_cells():
    assert cells('a DET\n, PUNCT\n" PUNCT')[1:] == [[",", "PUNCT"], ['"', "PUNCT"]]
    assert cells('a\tDET\n,\tPUNCT\n"\tPUNCT')[1:] == [[",", "PUNCT"], ['"', "PUNCT"]]
    assert cells('a,DET\n",",PUNCT\n"""",PUNCT')[1:] == [[",", "PUNCT"], ['"', "PUNCT"]]
    assert cells(";1,5\n2,5;") == [["", "1,5"], ["2,5"]]


def test_a_single_column_may_hold_spaces():
    assert cells("corpus\nmy file", spaces=False) == [["corpus"], ["my file"]]
