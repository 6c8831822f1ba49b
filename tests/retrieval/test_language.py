import pytest

from retrieval.language.queries import normalize_query
from retrieval.language.sentences import split_sentences
from retrieval.language.terms import passage_weights, query_terms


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
