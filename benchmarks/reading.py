"""The speed of reading.

python benchmarks/reading.py TREEBANK           tokens in a CPU second, with the treebank saved in each format
python benchmarks/reading.py TREEBANK COPIES    the time and memory of making one corpus from so many copies
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

from lateen.data.formats import conllu, paths_of, read_treebank
from lateen.data.reading import Reading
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


def each_format(treebank: str) -> None:
    whole = read_treebank(treebank)
    sentences = list(map(spellings, whole.sentences))
    texts = {format: "\n".join(sentence[format] for sentence in sentences).encode() for format in sentences[0]}
    with tempfile.TemporaryDirectory() as folder:
        for format, text in ({"conllu": conllu.write(whole)} | texts).items():
            (path := Path(folder, format)).write_bytes(text)
            started = time.process_time()
            tokens = read_treebank(path, format).offsets[-1]
            print(f"{format:<10}{tokens / (time.process_time() - started):>10,.0f}")


def one_corpus(treebank: str, copies: str) -> None:
    started = time.process_time()
    whole = read_treebank(paths_of(treebank) * int(copies))
    corpus = Reading.suited_to(whole).corpus(whole)
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{len(corpus.words):,} words: {seconds:.2f} CPU seconds, {peak >> 10:,} MiB")


if __name__ == "__main__":
    (one_corpus if sys.argv[2:] else each_format)(*sys.argv[1:])
