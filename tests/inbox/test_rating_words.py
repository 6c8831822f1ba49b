import pytest

from inbox.ratings.reading import read

RATINGS = {
    5: """5 | 5! | 5. | *5* | 05 | 5️⃣ | cinco | Nota cinco | nota5 | NOTA: 5 | 5/5 | 5 de 5
        | 5 ⭐ | ★★★★★ | 5 stars | 5 👍 | 5 obrigado | 5 muito bom | 5 estrelas, ótimo atendimento
        | I'd give it a 5 | 5\nAna Souza | 5, rápido e eficiente
        | Ótimo atendimento, nota 5 | obrigada! 5 | Bom dia,\n\n5\n\nAtt,\nJoana Lima
        | 5 - a Bia foi muito atenciosa | 5, thanks for the help | nota 5 pra vocês, parabéns
        | 5, me ajudou muito | 5, ótimo como sempre""",
    4: "nota 4 | ⭐⭐⭐⭐ | ⭐️⭐️⭐️⭐️ | ★★★★☆ | dou nota 4 | minha nota é 4| 4 out of 5, a bit slow",
    2: "2, demorou muito | 2, não gostei | duas estrelas | 2 poderia ser melhor",
    1: "1 | nota 1 péssimo atendimento | 1 - horrível | ⭐ | one star",
}
WITH_MORE_TO_ANSWER = {
    5: """5, mas cadê meu reembolso? | 5. Vocês entregam no sábado
        | nota 5, preciso da segunda via | 5 ótimo atendimento e o boleto veio em branco
        | 5, ótimo, meu boleto não abre | ⭐⭐⭐⭐⭐ qual o prazo | 5 stars but where is my parcel
        | 5, bom dia o pacote está aberto | 5, obrigado e me manda o boleto
        | 5, great, can you change the address | 5 obrigado, vocês abrem sábado?
        | 5 estrelas e o meu reembolso? | nota 5 quando chega?""",
    1: "1, meu pedido não chegou | 1, péssimo não abre | nota 1, péssimo, o produto veio quebrado",
}
ORDINARY = """2 itens vieram quebrados | 5 dias e não chegou? | 5? | 0 | 6 | 10 | nota 10 | 45 | 4,5
    | 3-4 dias | 2 ou 3 | 5:30 | 1/2 | 3x sem juros | R$ 5 | R$5 | #4 | pedido 5 | quero 2
    | 2 caixas | um momento | um ótimo dia | one more thing | 2 produtos muito bons
    | nota 4 do pedido não veio | obrigado | 2, por favor
    | 2 de 5 itens chegaram | 1. trocar a blusa\n2. ver o frete | 1) como troco | 5/5/2027
    | hotel 5 estrelas tem vaga? | obrigado ⭐ | ⭐⭐⭐⭐⭐⭐ | 2ª via | 2 via do boleto
    | 5 estrelas tem vaga? | 3 bons produtos vieram quebrados | 1 2 3 | nota fiscal 4"""


def each_of(texts):
    return [text.strip() for text in texts.split("|")]


@pytest.mark.parametrize(("cases", "is_only"), [(RATINGS, True), (WITH_MORE_TO_ANSWER, False)])
def test_a_rating_is_read_and_swallows_nothing_that_needs_an_answer(cases, is_only):
    expected = {text: (n, is_only) for n, texts in cases.items() for text in each_of(texts)}
    answers = {text: read(text, "Ana Souza") for text in expected}
    found = {text: one and (one.rating, one.is_only_a_rating) for text, one in answers.items()}
    assert [(text, one) for text, one in found.items() if one != expected[text]] == []


def test_a_number_about_something_else_is_no_rating():
    assert [text for text in [*each_of(ORDINARY), "", "1 " * 8000] if read(text)] == []


def test_the_other_words_are_the_comment():
    assert read("5 estrelas, ótimo atendimento!").comment == "ótimo atendimento!"
    assert read("Muito bom, nota 4.").comment == "Muito bom"
    assert len(read("5, " + "ótimo " * 2000).comment) == 2000
