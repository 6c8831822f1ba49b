import math

import pytest

from retrieval.encoders.conversion import install
from retrieval.encoders.local import local_embedder
from retrieval.language.terms import idf, passage_weights, query_terms
from retrieval.search import ranking
from retrieval.search.ranking import Candidate, rank

ARTICLES = [
    "Trocas e devoluções\nVocê pode trocar ou devolver um produto em até 7 dias após a compra.",
    "Entrega\nO prazo de entrega é de 5 dias úteis. O frete é grátis acima de R$ 200.",
    "Garantia\nA cafeteira SKU-9201 tem garantia de dois anos. Informe a senha zorblax.",
]


def best(query, rerank):
    cosines = local_embedder().embed_passages(ARTICLES) @ local_embedder().embed_query(query)
    weights = [passage_weights(article) for article in ARTICLES]
    worth = {
        term: boost * idf(sum(term in each for each in weights), len(ARTICLES))
        for term, boost in query_terms(query).items()
    }
    keywords = [sum(worth[term] * each.get(term, 0) for term in worth) for each in weights]
    candidates = [
        Candidate(index, index, "", article, float(cosines[index]), keywords[index])
        for index, article in enumerate(ARTICLES)
    ]
    return rank(query, candidates, keyword_ceiling=sum(worth.values()), rerank=rerank).scored[0]


@pytest.fixture(autouse=True)
def models(settings):
    install(settings.EMBEDDING_MODEL)
    install(settings.RERANKER_MODEL)


@pytest.mark.parametrize("rerank", [True, False])
@pytest.mark.parametrize(
    ("query", "article"),
    [
        ("quero trocar um produto comprei faz 3 dias", 0),
        ("devolucao", 0),
        ("devoluções", 0),
        ("só o prazo", 1),
        ("qual o prazo de entrega?", 1),
        ("what is the delivery time?", 1),
        ("sku-9201", 2),
        ("zorblax", 2),
    ],
)
def test_the_answer_reaches_the_default_threshold(query, article, rerank):
    candidate, score = best(query, rerank)
    assert candidate.id == article
    assert score >= 0.7


@pytest.mark.parametrize("rerank", [True, False])
def test_an_unrelated_question_does_not(rerank):
    assert best("quem ganhou a copa do mundo?", rerank)[1] < 0.7


def test_the_reranker_corrects_a_near_miss_of_the_embedder():
    assert best("how long does shipping take?", rerank=True)[0].id == 1


def passages(*cosines):
    return [Candidate(i, i, "", ARTICLES[i], cosine, 0) for i, cosine in enumerate(cosines)]


def test_only_close_contenders_are_reranked(monkeypatch):
    def reranked():
        return rank("shipping", passages(0.55, 0.6, 0.1), keyword_ceiling=1, rerank=True).reranked

    assert reranked() == 2
    monkeypatch.setattr(ranking, "CONTENDER_GAP", math.inf)
    assert reranked() == 3


@pytest.mark.parametrize("rerank", [True, False])
@pytest.mark.parametrize(("query", "cosine"), [("qual o prazo de entrega?", 0.4), ("frete", 0.1)])
def test_without_a_keyword_index_only_the_answer_is_relevant(query, cosine, rerank):
    scored = rank(query, passages(0.2, cosine, 0.1), keyword_ceiling=0, rerank=rerank).scored
    assert [candidate.id for candidate, score in scored if score >= 0.7] == [1]


def test_a_query_of_stop_words_is_ranked_by_meaning():
    scored = rank("o que", passages(0.1, 0.3, 0.2), keyword_ceiling=0, rerank=False).scored
    assert [candidate.id for candidate, _score in scored] == [1, 2, 0]
    assert scored[0][1] < 0.7
