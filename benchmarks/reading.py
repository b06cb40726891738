"""Tokens read in a CPU second, for one CoNLL-U treebank saved in each format.

python benchmarks/reading.py TREEBANK
"""

import sys
import tempfile
import time
from pathlib import Path

from lateen.data.formats import conllu, read_treebank
from lateen.data.sentence import Sentence


def spellings(sentence: Sentence) -> dict[str, str]:
    tokens = [(form.replace(" ", "_"), tag) for form, tag in zip(sentence.forms, sentence.upos, strict=True)]
    leaves = (f"({tag} {form.replace('(', '-LRB-').replace(')', '-RRB-')})" for form, tag in tokens)
    return {
        "columns": "".join(f"{form}\t{tag}\n" for form, tag in tokens),
        "slashed": " ".join(map("/".join, tokens)),
        "penn": f"(S {' '.join(leaves)})",
        "tokenized": " ".join(sentence.forms),
        "text": "".join(line.removeprefix("# text = ") for line in sentence.comments if line.startswith("# text = ")),
    }


def main(treebank: str) -> None:
    whole = read_treebank(treebank)
    sentences = list(map(spellings, whole.sentences))
    texts = {format: "\n".join(sentence[format] for sentence in sentences).encode() for format in sentences[0]}
    with tempfile.TemporaryDirectory() as folder:
        for format, text in ({"conllu": conllu.write(whole)} | texts).items():
            (path := Path(folder, format)).write_bytes(text)
            started = time.process_time()
            tokens = read_treebank(path, format).offsets[-1]
            print(f"{format:<10}{tokens / (time.process_time() - started):>10,.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
