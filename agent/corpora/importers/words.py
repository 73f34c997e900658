"""The words that a transcript says were spoken, without its punctuation, marks and codes."""

import html
import re
import unicodedata
from typing import Any

from agent.corpora.importers.request import COLOUR
from agent.corpora.manifest import as_word

_MARKS = re.compile(r"<[^>]*>|\[[^]]*\]|\{[^}]*\}|\+\+\S*\+\+|(?<!\S)(?:!?sil|spn?)(?!\S)")
# Marks that are not CHAT's: <unk> that no [code] follows, [noise], {laugh} and ++um++.
_OTHER_MARKS = re.compile(
    r"<[^<>\s]*>(?!\s*\[(?:\W|x \d|e\]))|\[(?!x \d|e\])\w[^]]*\]|(?<!&)\{[^}]*\}|\+\+\S*\+\+"
)
_CHAT_CODE = re.compile(
    r"""
    (?<!\S) & \S                  # &=laughs, &-um
    | \b (?:xxx|yyy|www) \b       # not made out, or not transcribed
    | \[ [/<>=:*+!?%^-] | \[x\ \d # [/], [>], [=! cries], [: went], [x 3]
    | \w @ [a-z]{1,3} \b          # doggie@c
    | \w \( \w+ \) | \( \w+ \) \w # (be)cause
    | (?<!\S) \+ [.,/<^"!?+]      # +... and +,
    | ^ \s* 0 \s* [.\[] \D* $     # an action with no speech
    """,
    re.VERBOSE,
)
_ENTITY = re.compile(r"&#?\w+;")  # left by copying
_SEPARATORS = re.compile(r"[\s。、，！？；…—]+|(?<=\D)[,;](?=\D)|\.{2,}")
_PROSODY = re.compile(r"↫[^↫]*↫|[:^ˈˌ↑↓≠∆∇°▁▔☺♋⁇∬Ϋ∮§∾↻⁎∙⌈⌉⌊⌋⇗↗→↘⇘≈≋]")


def spoken_words(transcript: str, chat: bool = False) -> list[str]:
    """CHAT's codes are understood where they show. With `chat`, so is a bare `0`."""
    plain = COLOUR.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), transcript))
    text = " ".join(as_word(plain).split())
    if _CHAT_CODE.search(plain.lower()) or (
        chat and re.search(r"[^\w ']|\b0", text.rstrip(" .?!"))
    ):
        text = _OTHER_MARKS.sub(" ", text)
        return chat_words(parse_chat(f"*MOT:\t{text} .").utterances()[0])
    return _bare(_MARKS.sub(" ", text))


def text_columns(words: list[str]) -> dict[str, Any]:
    """The fields of a row in which these words are said."""
    return {"keywords": tuple(dict.fromkeys(words)), "extra": {"text": " ".join(words)}}


def parse_chat(text: str) -> Any:
    """A `pylangacq.CHAT`. Its morphology is not needed, and often does not line up."""
    from pylangacq import CHAT

    return CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)


def chat_words(utterance: Any) -> list[str]:
    """The words that CLAN would count. A compound, `ice+cream`, is one: `ice_cream`."""
    text = " ".join(token.word for token in utterance.tokens)
    text = re.sub(r"(?<=\w)\+(?=\w)", "_", _PROSODY.sub("", as_word(text)))
    words = _bare(_MARKS.sub(" ", text))
    return [word for word in words if word not in ("xxx", "yyy", "www", "0")]


def _bare(text: str) -> list[str]:
    return list(filter(None, map(_trimmed, _SEPARATORS.split(text))))


def _trimmed(word: str) -> str:
    """Without the punctuation and symbols at its ends, in any script. `ba-` keeps its hyphen."""
    if word.isalpha():
        return word
    inside = [n for n, sign in enumerate(word) if unicodedata.category(sign)[0] in "LMN"]
    if not inside:
        return ""
    return word[inside[0] : inside[-1] + 1] + "-" * (word[inside[-1] + 1 :] == "-")
