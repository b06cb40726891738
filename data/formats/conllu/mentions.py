"""Coreference mentions, which CorefUD writes in MISC as `Entity=(e1-person-2` on one node and `Entity=e1)` on another.

A mention may begin or end on an empty node, and it counts such nodes to name its head.
"""

import re
from dataclasses import dataclass

from lateen.data.sentence import EMPTY

_KEY = "Entity="
_BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<alone>\))?|(?P<closing>[^()]+)\)")
_HEAD = 2
"""The head's place among a mention's attributes."""


@dataclass
class _Mention:
    attributes: list[str]
    start: int
    end: int
    """The node or word after its last. One that crosses into another sentence starts at -1, or ends past all."""


def without_empty_nodes(misc: list[str], is_word: list[bool]) -> list[str]:
    """From the MISC of a sentence's nodes, that of its words. Each mention keeps just its words, if it has any."""
    words_before = [sum(is_word[:node]) for node in range(len(misc) + 1)]
    words, kept = words_before[-1], []
    for mention in _mentions(misc):
        start = -1 if mention.start < 0 else words_before[mention.start]
        end = words + 1 if mention.end > len(misc) else words_before[mention.end]
        attributes = mention.attributes
        if len(attributes) > _HEAD and attributes[_HEAD].isdecimal() and end <= words:
            head = words_before[min(mention.start + int(attributes[_HEAD]), len(misc))] - start
            attributes[_HEAD] = str(max(head, 1))
        if start < end:
            kept.append(_Mention(attributes, min(start, words - 1), max(end, 1)))
    fields = [field for field, counts in zip(misc, is_word, strict=True) if counts]
    return [_with_entity(field, _brackets(kept, word)) for word, field in enumerate(fields)]


def _mentions(misc: list[str]) -> list[_Mention]:
    mentions: list[_Mention] = []
    for node, field in enumerate(misc):
        value = next((entry.removeprefix(_KEY) for entry in field.split("|") if entry.startswith(_KEY)), "")
        for bracket in _BRACKET.finditer(value):
            if bracket["opening"]:
                mentions.append(
                    _Mention(bracket["opening"].split("-"), node, (node if bracket["alone"] else len(misc)) + 1)
                )
            elif opened := [one for one in mentions if one.end > len(misc) and one.attributes[0] == bracket["closing"]]:
                opened[-1].end = node + 1
            else:
                mentions.insert(0, _Mention([bracket["closing"]], -1, node + 1))
    return mentions


def _brackets(mentions: list[_Mention], word: int) -> str:
    closing = [f"{one.attributes[0]})" for one in reversed(mentions) if one.start < word == one.end - 1]
    starting = sorted((one for one in mentions if one.start == word), key=lambda one: -one.end)
    opening = ["(" + "-".join(one.attributes) + ")" * (one.end == word + 1) for one in starting]
    # With no mention left open here, the shortest come first.
    return "".join(opening + closing if all(one.end == word + 1 for one in starting) else closing + opening)


def _with_entity(misc: str, brackets: str) -> str:
    entries = [entry for entry in misc.split("|") if entry != EMPTY]
    place = next((place for place, entry in enumerate(entries) if entry.startswith(_KEY)), len(entries))
    entries[place : place + 1] = [_KEY + brackets] if brackets else []
    return "|".join(entries) or EMPTY
