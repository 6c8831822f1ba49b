import pytest

from retrieval.language.chat_spelling import spell_out
from retrieval.language.queries import normalize_query
from retrieval.language.sentences import split_sentences
from retrieval.language.terms import passage_weights, query_terms, terms_in_order


def overlap(query, passage):
    weights = passage_weights(passage)
    return sum(boost * weights.get(term, 0) for term, boost in query_terms(query).items())


def test_sentences_survive_abbreviations_decimals_and_lists():
    sentences = ["O Sr. Lima leu o Art. 5º hoje.", "Custa 3.50!", "1. Abra o app", "2. Pague"]
    assert split_sentences("{} {}\n{}\n{}".format(*sentences)) == sentences


def test_queries_lose_markup_and_invisible_characters():
    assert normalize_query(" <NÃO>\tre\u200bcebi\x00 ") == "não recebi"


@pytest.mark.parametrize(
    "query", ["devolução", "DEVOLUCAO", "devolucoes", "devoluções", "devolver"]
)
def test_every_spelling_matches(query):
    assert overlap(query, "Política de devolução") > 0
    assert overlap(query, "Trocas e devoluções") > 0


def test_a_code_beats_its_neighbour():
    assert overlap("sku-9201", "SKU-9201") > overlap("sku-9201", "SKU-9210")


def test_negations_are_not_stop_words():
    assert query_terms("não") and query_terms("not") and not query_terms("de the")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("vcs entregam qdo? pq n chegou", "vocês entregam quando? por que não chegou"),
        ("frete p/ SP c desconto", "frete para SP com desconto"),
        ("tem no tamanho p azul? e vitamina c pura?", "tem no tamanho p azul? e vitamina c pura?"),
        ("R$ 10 na nf-e de vc@loja.example", "R$ 10 na nf-e de vc@loja.example"),
    ],
)
def test_chat_spelling_is_spelt_out_and_names_are_left(typed, meant):
    assert spell_out(typed) == meant


@pytest.mark.parametrize(
    "forms",
    ["parcelamos parcela parcelar", "vendemos vende", "emitimos emitir", "mínimos mínimo"],
)
def test_the_forms_of_a_word_have_one_term(forms):
    assert len(set(terms_in_order(forms))) == 1
