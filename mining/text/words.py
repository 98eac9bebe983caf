"""Words, stop words and stems, by language. Scripts without spaces become overlapping pairs of characters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, pairwise

import Stemmer
import stop_words as stop_lists

from storage.scripts import HAN, HIRAGANA, KATAKANA, THAI_LETTERS

_BIGRAM_SCRIPTS = THAI_LETTERS + HAN
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"  # \w leaves out these scripts' vowel signs
_LETTER = rf"[^\W_{_BIGRAM_SCRIPTS}{HIRAGANA}{KATAKANA}]"
_TOKEN = re.compile(rf"[{_BIGRAM_SCRIPTS}]+|[{KATAKANA}]+|(?:{_LETTER}+[{_MARKS}]*)+|[^\w\s\-]|[{HIRAGANA}]+")
_PAIRED = re.compile(f"[{_BIGRAM_SCRIPTS}]")
_NO_SPACE = re.compile(f"[{_BIGRAM_SCRIPTS}{HIRAGANA}{KATAKANA}]")
_NO_TERM = re.compile(rf"\W|[{HIRAGANA}]|\d+(st|nd|rd|th|s)?$")  # hiragana is mostly particles and endings
_MIN_STOP_WORDS = 5
_OTHER_LETTER_SHARE = 0.2  # of the characters: letters outside ASCII
_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}]")
# For each script, the language that it is taken for, then others that are written in it.
_SCRIPTS = {
    re.compile(f"[{letters}]"): languages.split()
    for letters, languages in {
        HAN + HIRAGANA + KATAKANA: "zh ja yue",
        "\uac00-\ud7af": "ko",
        THAI_LETTERS: "th",
        "\u0370-\u03ff": "el",
        "\u0590-\u05ff": "he iw yi",
        "\u0900-\u097f": "hi mr ne sa",
    }.items()
}
_LONGEST_WORD = 40
_SAME_LISTS = {"no": "nb", "nn": "nb"}


def terms(text: str, language: str | None = None) -> list[str]:
    """The stems of the words that are not stop words, in order. Without a language, it is guessed.

    >>> terms("The banks are lending")
    ['bank', 'lend']
    """
    term_of = stemmer(language or guess_language(text))
    return [term for token in tokens(text) if (term := term_of(token))]


def tokens(text: str) -> list[str]:
    """Words as written, and the punctuation between them."""
    if text.isascii():
        return [text] if text.isalnum() else _TOKEN.findall(text)
    found: list[str] = []
    for token in _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("\xad", "")):
        if len(token) > 2 and is_paired(token):
            found += [token[start : start + 2] for start in range(len(token) - 1)]
        else:
            found.append(token)
    return found


def joined(parts: Sequence[str]) -> str:
    """Neighbouring tokens as text again."""
    text = parts[0]
    for before, token in pairwise(parts):
        if is_paired(token) and before[-1] == token[0]:
            text += token[1:]
        else:
            text += token if _NO_SPACE.match(token) and _NO_SPACE.match(before) else f" {token}"
    return text


def is_paired(token: str) -> bool:
    """Whether the token is in a script that is cut into overlapping pairs."""
    return bool(_PAIRED.match(token))


@lru_cache(maxsize=100)
def stemmer(language: str) -> Callable[[str], str]:
    """A function from a token to its term, which is empty for a stop word, a number or punctuation."""
    language = primary(language)
    stops = stop_words(language) | stop_words("en")  # pages in any language contain English
    try:
        stem = Stemmer.Stemmer(language.replace("nb", "no"), 0).stemWord
    except KeyError:
        stem = str

    @lru_cache(maxsize=100_000)
    def term_of(token: str) -> str:
        word = token.lower()
        if not 1 < len(word) <= _LONGEST_WORD or word in stops or _NO_TERM.match(word):
            return ""
        return str(stem(word))

    return term_of


def primary(language: str) -> str:
    """`pt` for `pt-BR`."""
    code = re.sub("[^a-z].*", "", language.strip().lower(), flags=re.S)
    return _SAME_LISTS.get(code, code) or "en"


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":  # the package's English list also drops "research", "computer" and "mine"
        return frozenset(files("mining.text").joinpath("english.txt").read_text(encoding="utf-8").split())
    known = language in stop_lists.LANGUAGE_MAPPING
    return frozenset(stop_lists.get_stop_words(language) if known else ())


def guess_language(text: str, declared: str | None = None) -> str:
    """The language of the text's script, or the one with the most stop words. Templates often declare a wrong one."""
    expected = primary(declared or "en")
    if by_script := language_by_script(text[:600], expected):
        return by_script
    opening = text[:600].lower().split()
    if sum(map(stop_words(expected).__contains__, opening)) * 4 >= len(opening):
        return expected
    votes = stop_word_votes(opening)
    if expected not in stop_lists.LANGUAGE_MAPPING or not votes:
        return expected
    best = max(sorted(votes), key=votes.__getitem__)
    return best if votes[best] >= max(2, 2 * votes[expected]) else expected


def is_plainly_in(language: str, text: str) -> bool:
    """A strict test that a text is not English. Lists of names, and English that quotes a motto, do not pass it."""
    votes = stop_word_votes(text.lower().split())
    if votes[primary(language)] >= max(_MIN_STOP_WORDS, 3 * votes["en"]):
        return True
    return sum(letter.isalpha() and not letter.isascii() for letter in text) > _OTHER_LETTER_SHARE * len(text)


def language_by_script(text: str, declared: str | None) -> str | None:
    """The language of a script that a sixth of the characters are in, for scripts that few languages share."""
    if 6 * (len(text.encode(errors="replace")) - len(text)) < max(len(text), 1):  # each such letter takes extra bytes
        return None
    count, languages = max((len(letters.findall(text)), languages) for letters, languages in _SCRIPTS.items())
    if 6 * count < len(text):
        return None
    kana_share = 0.5 if declared == "zh" else 0.1  # a Chinese page can hold its Japanese translation too
    if languages[0] == "zh" and len(_KANA.findall(text)) > kana_share * count:
        return "ja"
    return declared if declared in languages else languages[0]


def stop_word_votes(words: Iterable[str]) -> Counter[str]:
    """For each language, how many different stop words of it are among these lower-case words."""
    languages = _languages_by_stop_word()
    return Counter(chain.from_iterable(filter(None, map(languages.get, set(words)))))


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language in stop_lists.LANGUAGE_MAPPING:
        for word in stop_words(language):
            if len(word) > 1:
                languages.setdefault(word, []).append(language)
    return languages
