from lateen.data.formats import conllu, read_treebank


def completed(tmp_path, text, first=1):
    (path := tmp_path / "file").write_text(text, "utf-8")
    return conllu.write(conllu.completed(read_treebank(path), first)).decode()


def row(number, form, misc="_"):
    return f"{number}\t{form}" + "\t_" * 7 + f"\t{misc}\n"


def test_the_text_is_spelled_as_the_tokens_have_it(tmp_path):
    rows = row(1, "Va") + row("2-3", "al", "SpaceAfter=No") + row(2, "a") + row(3, "el") + row(4, "!")
    assert completed(tmp_path, f"# newdoc\n{rows}", 7) == f"# newdoc\n# sent_id = 7\n# text = Va al!\n{rows}\n"


def test_given_ids_and_texts_are_kept_and_new_ids_differ_from_them(tmp_path):
    given = f"# sent_id = 2\n# text = A\n{row(1, 'a')}\n"
    written = completed(tmp_path, f"{given}{row(1, 'b')}\n# sent_id old\n{row(1, 'c')}")
    assert written.startswith(given) and "# sent_id = 2b\n# text = b\n" in written
    assert "# sent_id = old\n# text = c\n" in written
    assert completed(tmp_path, written) == written


def test_only_universal_tags_go_in_upos(tmp_path):
    assert "\tdogs\t_\tNOUN\t" in completed(tmp_path, "dogs/NOUN bark/VERB\ncats/NOUN purr/VERB")
    assert "\tdogs\t_\t_\tNNS\t" in completed(tmp_path, "dogs/NNS bark/VBP\ncats/NNS purr/VBP")


def test_foreign_features_move_to_misc_and_repeated_ids_are_told_apart(tmp_path):
    rows = "# sent_id = a\n1\tb\t_\t_\t_\tsg|nom\t_\t_\t_\t_\n2\tc\t_\t_\t_\tCase=Nom|Number[psor]=Sing\t_\t_\t_\t_\n\n"
    (path := tmp_path / "file").write_text(rows * 2)
    written = conllu.write(conllu.with_distinct_ids(conllu.with_valid_features(read_treebank(path)))).decode()
    moved = rows.replace("sg|nom\t_\t_\t_\t_", "_\t_\t_\t_\tFeats=sg\\pnom")
    assert written == moved + moved.replace("= a", "= a-2")
