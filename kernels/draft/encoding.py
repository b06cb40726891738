"""A vector for each token, from the middle layers of a frozen encoder. Only this module uses the extra `encoder`."""

import os
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.draft.encoders import Encoder
from lateen.data.draft.tokens import Tokens
from lateen.data.errors import InputError, one_line
from lateen.kernels.draft.guessing import by_word
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel.threads import in_threads

_SUBWORDS_AT_ONCE, _BATCHES_A_REPORT = 768, 8
_LONGEST_RUN, _LONGEST_WORD, _MOST_SUBWORDS = 100, 40, 510


class _Run(NamedTuple):
    """A sentence, or a part of a long one."""

    subwords: list[int]
    tokens: list[int]
    """Each subword's token in the text, or -1."""


def encode(encoder: Encoder, tokens: Tokens, monitor: Monitor | None = None) -> Floats:
    """[token, dimension]: the mean over a token's subwords, and over the middle third of the layers."""
    (tokenizer, model), monitor = _loaded(encoder.folder()), monitor or Monitor()
    vectors = np.zeros((len(tokens.tags), model.config.hidden_size), np.float16)
    batches = _batches(list(_runs(tokenizer, tokens)))
    for first in range(0, len(batches), _BATCHES_A_REPORT):
        some = batches[first : first + _BATCHES_A_REPORT]
        in_threads(partial(_fill, vectors, model, tokenizer.pad_token_id or 0), some)
        monitor.step((first + len(some)) / len(batches))
    return vectors


def _runs(tokenizer: Any, tokens: Tokens) -> Iterator[_Run]:
    for start, end in pairwise(np.unique(tokens.offsets).tolist()):
        waiting = np.array_split(np.arange(start, end), -(-(end - start) // _LONGEST_RUN))
        for run in waiting:
            split = tokenizer([form[:_LONGEST_WORD] for form in tokens.forms.strings(run)], is_split_into_words=True)
            if len(split["input_ids"]) > _MOST_SUBWORDS and len(run) > 1:
                waiting += np.array_split(run, 2)
            else:
                yield _Run(split["input_ids"], [-1 if word is None else int(run[word]) for word in split.word_ids()])


def _batches(runs: list[_Run]) -> list[list[_Run]]:
    """Of about one length, with the longest first."""
    batches: list[list[_Run]] = []
    for run in sorted(runs, key=lambda run: -len(run.subwords)):
        if not batches or (len(batches[-1]) + 1) * len(batches[-1][0].subwords) > _SUBWORDS_AT_ONCE:
            batches.append([])
        batches[-1].append(run)
    return batches


def _fill(vectors: Floats, model: Any, padding: int, runs: list[_Run]) -> None:
    """A token with no subword keeps its zeros."""
    import torch

    torch.set_num_threads(1)  # Batches run side by side instead, so no sum depends on the number of cores.
    is_subword = np.arange(len(runs[0].subwords)) < np.array([len(run.subwords) for run in runs])[:, None]
    subwords, tokens = np.full(is_subword.shape, padding), np.full(is_subword.shape, -1)
    subwords[is_subword], tokens[is_subword] = map(np.concatenate, zip(*runs, strict=True))
    with torch.inference_mode():
        mask = torch.from_numpy(is_subword).long()
        layers = model(torch.from_numpy(subwords), attention_mask=mask, output_hidden_states=True).hidden_states
        states = torch.stack(layers[(len(layers) + 1) // 2 :]).float().mean(0).numpy()
    found, places = np.unique(tokens[tokens >= 0], return_inverse=True)
    vectors[found] = by_word(places, states[tokens >= 0])


@cache
def _loaded(folder: Path) -> tuple[Any, Any]:
    """Without its top third, which knows less of syntax; in 16 bits if the processor is fast at those."""
    # Torch's oneDNN would keep megabytes for each shape of batch, and hardly any shape comes twice.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_fast = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        config.num_hidden_layers = max(1, 2 * config.num_hidden_layers // 3)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True, trust_remote_code=False)
        model = transformers.AutoModel.from_pretrained(
            folder, config=config, dtype=torch.bfloat16 if is_fast else torch.float32, trust_remote_code=False
        )
    except Exception as error:  # Each of its files has a reader with errors of its own.
        raise InputError(f"{folder}: cannot be loaded as an encoder: {one_line(error)}") from None
    return tokenizer, model.eval()
