"""Turn runs of words into terms: counts, and sentences that are matched by appearance.

A run whose words are all known is a formula. One with an unknown word is either a formula with
short phrases in it, or prose. Prose becomes one sentence, and beside it go the parts that
appearance would ignore: negations, counts, relations, dates and the user's own words.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from petrilens.cypher.language.lexer import (
    ARTICLES,
    PREPOSITIONS,
    Kind,
    Token,
    name_token,
    phrase_text,
)
from petrilens.cypher.language.numbers import Range
from petrilens.cypher.language.vocabulary import Vocabulary
from petrilens.cypher.tree import (
    Has,
    Not,
    Placed,
    Query,
    Sentence,
    all_of,
    any_of,
    at_least,
)

MODIFIERS = frozenset(
    "orange olive lime peach rose coral lavender cream chocolate cherry plum salmon mint lilac "  # noqa: SIM905
    "stone glass brick paper rock sand snow ice toy baby".split()
) | {"black and white"}
"""Concepts that describe the name after them: an orange cat needs no orange."""

PROSE_WORDS = 5
"""So many words besides operators, one of them unknown, are prose even with no article."""

PROSE_NAMES = 4
"""So many names with an article are prose even if all are known: their product would be too low."""

_OPERATORS = (Kind.AND, Kind.NOT, Kind.SPATIAL)
_WORDS = (Kind.NAME, Kind.WORD, Kind.NUMBER, Kind.FILLER)
_IN_RUNS = (*_OPERATORS, *_WORDS, Kind.DATE, Kind.STOP)
_DIRECTIONS = ("left of", "right of", "above", "below")
_MOST_ATTRIBUTES = 2
_SAME_PLURAL = re.compile(r"(s|men|people|children|ice|eese|sheep|deer|fish|oxen|cattle)$", re.I)


class Reader:
    """Reads the runs of one query. `notes` says where it had to guess, or could not count."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.notes: dict[str, None] = {}

    def terms(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """Yield the tokens as brackets, operators and terms, and no other kind."""
        prepared = _spread_denials(_bound_modifiers([*map(self._respelt, tokens)]))
        for in_run, group in groupby(self._with_counts(prepared), lambda t: t.kind in _IN_RUNS):
            run = list(group)
            yield from self._run(run) if in_run else run

    def sentence(self, words: Sequence[Token], text: str) -> Query:
        """The term for a text, whose tokens are `words`."""
        concepts = [word.concept for word in _bound_modifiers(words) if word.concept]
        return Sentence(text, tuple(dict.fromkeys(concepts)))

    def _respelt(self, token: Token) -> Token:
        if token.kind is not Kind.WORD or not (right := self._vocabulary.respelt(_text([token]))):
            return token
        self.notes[f"{token.text!r} is read as {right!r}. Quote it to keep it as it is."] = None
        return name_token(right, token.start, self._vocabulary) or token

    def _with_counts(self, tokens: Sequence[Token]) -> list[Token]:
        """The tokens, with each number before a quoted or filtered concept joined to it."""
        joined: list[Token] = []
        for token in tokens:
            at = len(joined) - 1 - (bool(joined) and joined[-1].text == "×")
            if token.kind is Kind.TERM and token.concept and at >= 0 and joined[at].range:
                token = replace(token, query=self._count(joined[at], token, [joined[at], token]))
                del joined[at:]
            joined.append(token)
        return joined

    def _run(self, run: list[Token]) -> Iterator[Token]:
        """Operators at the ends join the run to its neighbours, and are left as they are."""
        inner = [at for at, token in enumerate(run) if token.kind not in (*_OPERATORS, Kind.STOP)]
        if not inner or not _is_prose(plain := self._without_common_words(run)):
            yield from self._formula(run)
            return
        run = plain
        first = inner[0] - (inner[0] > 0 and run[inner[0] - 1].kind is Kind.NOT)
        yield from self._formula(run[:first])
        yield from self._prose(run[first : inner[-1] + 1])
        yield from self._formula(run[inner[-1] + 1 :])

    def _without_common_words(self, run: Sequence[Token]) -> list[Token]:
        """The run, where a keyword or a folder's name that is also an everyday word is plain.

        One photo with the keyword "playing" must not stand for all that show it. A word that
        stands alone or is denied keeps its meaning, and so does one with a capital.
        """
        plain = list(run)
        for at, token in enumerate(run):
            beside = [*run[max(at - 1, 0) : at], *run[at + 1 : at + 2]]
            if token.own not in ("keyword", "other") or not any(t.kind in _WORDS for t in beside):
                continue
            is_name = token.text != token.text.lower() and not token.text.isupper()
            if token.concept or is_name or (at and run[at - 1].kind is Kind.NOT):
                continue
            if all(map(self._vocabulary.is_common, _text([token]).lower().split())):
                plain[at] = Token(Kind.WORD, token.text, token.start)
        return plain

    def _formula(self, run: Sequence[Token]) -> Iterator[Token]:
        for are_words, group in groupby(_joined_attributes(run), lambda t: t.kind in _WORDS):
            if are_words:
                yield from self._words(list(group))
            else:
                yield from (token for token in group if token.kind is not Kind.STOP)

    def _words(self, words: list[Token]) -> Iterator[Token]:
        """Names and counts. With an unknown word they are one phrase: a golden gate is no gate."""
        meant = [word for word in words if word.kind is not Kind.FILLER]
        following = [*(word.concept for word in meant[1:]), None]
        if any(
            word.kind is Kind.WORD or (word.range and not (concept or word.query))
            for word, concept in zip(meant, following, strict=False)
        ):
            yield from self._prose(words)
            return
        exact = list(self._names(meant, following))
        if meant[1:] and (plain := self._without_common_words(words)) != words:
            both = (exact, self._prose(plain))
            readings = (all_of(filter(None, (token.query for token in one))) for one in both)
            exact = [_term(words[0], any_of(readings))]
        yield from exact

    def _names(self, meant: Sequence[Token], following: Sequence[str | None]) -> Iterator[Token]:
        """Yield the names, each with the number before it. `following` are the next concepts."""
        for before, word, concept in zip([None, *meant], meant, following, strict=False):
            if before and before.range and word.concept:
                yield _term(word, self._count(before, word, [before, word]))
            elif not (word.range and concept):
                yield word

    def _count(self, number: Token, name: Token, words: Sequence[Token]) -> Query:
        """The term for a number of things, which goes by appearance if they are not counted."""
        if exact := self._exact_count(number, name):
            counted = self._vocabulary.counted(name.concept or "")
            if counted in (name.concept, None):
                return exact
            assert counted and name.concept and number.range
            alone = all_of([Has(name.concept), _between(counted, number.range)])
            return any_of([alone, all_of([self.sentence(words, _text(words)), exact])])
        if number.range and number.range.least <= 1 and name.query:
            self.notes[f"{name.concept!r} is not counted, so any number of it matches."] = None
            return name.query
        self.notes[f"{name.concept!r} is not counted, so its number goes by appearance."] = None
        return self.sentence(words, _text(words))

    def _exact_count(self, number: Token, name: Token) -> Query | None:
        """All that the objects can say of a number. Two men are at least two people."""
        assert number.range
        assert name.concept
        least, most = number.range
        if most == 0:
            return Not(Has(name.concept))
        counted = self._vocabulary.counted(name.concept)
        if counted is None or (counted != name.concept and least < 2):
            return None
        return _between(counted, number.range if counted == name.concept else Range(least, None))

    def _prose(self, run: list[Token]) -> Iterator[Token]:
        kept, exact = self._split(run)
        if not kept or (exact and not _is_prose(kept)):
            yield from self._formula(kept)
        else:
            parts = [self._by_appearance(kept), *self._counts(kept), *self._relations(kept)]
            yield _term(run[0], all_of(dict.fromkeys(parts)))
        yield from exact

    def _by_appearance(self, words: Sequence[Token]) -> Query:
        text = _text(words)
        meant = [word for word in words if word.kind is not Kind.FILLER]
        sentence = self.sentence(words, text)
        if len(meant) == 1 and (concept := self._vocabulary.translated(_text(meant))):
            return any_of([Has(concept), sentence])
        return sentence

    def _split(self, run: list[Token]) -> tuple[list[Token], list[Token]]:
        """The words to match by appearance, and the terms of the negations, dates and own words."""
        kept: list[Token] = []
        exact: list[Token] = []
        at = 0
        while at < len(run):
            token, end = run[at], at + 1
            if _denies(run, at):
                end = _end_of_denial(run, at)
                scope = list(self._words(run[at + 1 : end]))
                parts = [one.query for one in scope if one.query]
                exact += [_term(token, Not(all_of(parts)))] if parts else []
            elif token.kind is Kind.DATE or _is_own(token):
                exact.append(token)
            else:
                kept.append(replace(token, kind=Kind.WORD) if token.kind is Kind.NOT else token)
                at = end
                continue
            while kept and kept[-1].kind in (Kind.FILLER, *_OPERATORS):
                kept.pop()
            at = end
        while kept and kept[0].kind in (Kind.AND, Kind.STOP):
            del kept[0]
        return kept, exact

    def _counts(self, words: Sequence[Token]) -> Iterator[Query]:
        """Yield the count of each name that follows a number, and agrees with it in number."""
        for at, number in enumerate(words):
            if number.range and (name := _head(words[at + 1 :])):
                agrees = _SAME_PLURAL.search(name.text) or number.range.most == 1
                is_sure = len(words) < PROSE_WORDS or self._large(name.concept)
                if agrees and is_sure and (exact := self._exact_count(number, name)):
                    yield exact

    def _large(self, concept: str | None) -> str | None:
        """What a concept is counted as, if those objects are seldom missed."""
        counted = concept and self._vocabulary.counted(concept)
        return counted if counted and self._vocabulary.is_large(counted) else None

    def _relations(self, words: Sequence[Token]) -> Iterator[Query]:
        """Yield each relation between two names. Loose words need large objects."""
        for at, word in enumerate(words):
            before = [one for one in words[max(at - 2, 0) : at] if one.kind is not Kind.WORD]
            after = [one for one in words[at + 1 :] if one.text.lower() not in ARTICLES]
            if word.kind is Kind.SPATIAL and before and (object_ := _head(after)):
                ends = (before[-1].concept, object_.concept)
                counted = list(map(self._large, ends))
                if word.word in _DIRECTIONS and word.text.lower().endswith(word.word):
                    counted = [end and self._vocabulary.counted(end) for end in ends]
                if word.word.endswith(" of"):  # Nobody says left or right in passing.
                    counted = [one or end for one, end in zip(counted, ends, strict=True)]
                if counted[0] and counted[1]:
                    yield Placed(counted[0], word.word, counted[1])


def _term(first: Token, query: Query) -> Token:
    return Token(Kind.TERM, first.text, first.start, query)


def _text(words: Sequence[Token]) -> str:
    return re.sub(r" (?=[,.;:!?])", "", phrase_text(" ".join(word.text for word in words)))


def _between(concept: str, number: Range) -> Query:
    parts = [at_least(concept, number.least)] if number.least else []
    parts += [] if number.most is None else [Not(at_least(concept, number.most + 1))]
    return all_of(parts)


def _is_prose(run: Sequence[Token]) -> bool:
    has_article = any(token.text.lower() in ARTICLES for token in run)
    if not any(token.kind is Kind.WORD for token in run):
        wanted = takewhile(lambda token: token.kind is not Kind.NOT, run)
        return has_article and sum(bool(token.concept) for token in wanted) >= PROSE_NAMES
    return has_article or sum(token.kind in _WORDS for token in run) >= PROSE_WORDS


def _denies(run: Sequence[Token], at: int) -> bool:
    """Whether a token is a negation. In "a no entry sign" or "is not moving" it is a plain word."""
    if run[at].kind is not Kind.NOT or at == 0:
        return run[at].kind is Kind.NOT
    before, after = run[at - 1], run[at + 1 :][:1]
    of_verb = run[at].text.lower() == "not" and all(w.kind is Kind.WORD for w in (before, *after))
    return not of_verb and before.text.lower() not in ARTICLES


def _is_own(token: Token) -> bool:
    return token.own is not None and not token.concept


def _head(words: Sequence[Token]) -> Token | None:
    """The concept that a noun phrase at the start of `words` names: its last name in a row."""
    start = next((at for at, word in enumerate(words) if word.kind is not Kind.WORD), len(words))
    if start > _MOST_ATTRIBUTES or any(word.text.lower() == "of" for word in words[:start]):
        return None
    end = next((at for at in range(start, len(words)) if not words[at].concept), len(words))
    return words[end - 1] if end > start else None


def _end_of_denial(run: Sequence[Token], start: int) -> int:
    """Where the words end that the `not` at `start` denies. A `no` ends with its first name."""
    for at in range(start + 1, len(run)):
        token, before = run[at], run[at - 1]
        ends_at_name = run[start].word == "no" and before.concept and not token.concept
        is_preposition = token.text.lower() in PREPOSITIONS and at > start + 1
        if token.kind not in _WORDS or is_preposition or ends_at_name:
            return at
    return len(run)


def _bound_modifiers(tokens: Sequence[Token]) -> list[Token]:
    """The tokens, where a name that only describes the next is a plain word."""
    return [
        Token(Kind.WORD, token.text, token.start)
        if token.kind is Kind.NAME and token.text.lower() in MODIFIERS and after and after.concept
        else token
        for token, after in pairwise([*tokens, None])
        if token
    ]


def _joined_attributes(run: Sequence[Token]) -> list[Token]:
    """The run, where an `and` between two unknown words is a word too: a red and blue bus."""
    kinds = [None, *(token.kind for token in run), None, None]
    return [
        replace(token, kind=Kind.FILLER)
        if tuple(kinds[at : at + 3]) == (Kind.WORD, Kind.AND, Kind.WORD)
        else token
        for at, token in enumerate(run)
    ]


def _spread_denials(tokens: Sequence[Token]) -> list[Token]:
    """The tokens, with `no people or cars` as `no people no cars`."""
    spread: list[Token] = []
    for token, after in pairwise([*tokens, None]):
        assert token
        denied = len(spread) > 1 and spread[-2].word == "no" and spread[-1].kind is Kind.NAME
        is_alternative = token.kind is Kind.OR and after is not None and after.kind is Kind.NAME
        spread.append(spread[-2] if denied and is_alternative else token)
    return spread
