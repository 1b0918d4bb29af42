"""Tokens, outlines and the catalog of functions."""

import pickle

import hotexpr


def test_tokens_are_slices_of_the_text():
    source = "μ = 2·sin(π # “é”\r\n'open"
    tokens = hotexpr.tokens(source)
    kinds = "variable operator number operator function punctuation constant comment string"
    assert [token.kind for token in tokens] == kinds.split()
    assert all(source[token.start :].startswith(token.text) for token in tokens)
    assert tokens[-1] == ("string", "'open", 19, 2, 1)
    assert hotexpr.tokens("") == []


def test_an_outline_has_places_shapes_and_constants():
    outline = pickle.loads(pickle.dumps(hotexpr.outline("μ*e +\nA[1, i]")))
    assert outline == (("A", "i", "μ"), (), ())
    assert outline.constants == ("e",)
    assert outline.uses[1:3] == (("constant", "e", 2, 1, 3, ()), ("variable", "A", 6, 2, 1, (2, 0)))


def test_the_catalog_has_the_options():
    entries = hotexpr.catalog(hotexpr.Options(modules={"m": "aa(b, c) = b"}))
    assert entries[0] == ("aa", "b, c", "Defined by module 'm'.")
    assert entries[1:] == hotexpr.catalog()
