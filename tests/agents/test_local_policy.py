import pytest
from django.utils import translation

from agents.local.policy import Handoff, Search, next_step, opening_query
from agents.local.steps import Offer, Respond
from agents.turns import Chat, Found, Source, Turn

RETURNS = "Você pode trocar qualquer produto em até 30 dias após o recebimento."
DELIVERY = "O prazo de entrega é de 2 a 12 dias úteis, conforme a região."
PAYMENT = "Aceitamos Pix, boleto e cartão de crédito."
REGIONS = "- Sul: entrega em 3 a 6 dias úteis.\n- Nordeste: entrega em 5 a 9 dias úteis."
SHELF = {"nordeste": REGIONS, "trocar": RETURNS, "prazo": DELIVERY, "pix": PAYMENT}
ASKED_ABOUT_DELIVERY = (Turn("customer", "qual o prazo de entrega?"), Turn("ai", DELIVERY))


@pytest.fixture(autouse=True)
def english_summaries():
    with translation.override("en"):
        yield


def chat(*texts, before=(), name=""):
    """Templates come out in English, so that no catalog is needed."""
    return Chat((*before, *(Turn("customer", text, pending=True) for text in texts)), "en", name)


def search(query):
    """Finds the first passage on the shelf whose word is in the query."""
    sources = [
        Source(number, number, f"Artigo {number}", "", text, 0.9)
        for number, (word, text) in enumerate(SHELF.items(), start=1)
        if word in query.lower()
    ]
    return Found(query, tuple(sources[:1]))


def run(conversation, search=search):
    query = opening_query(conversation)
    searches = [search(query)] if query else []
    while isinstance(step := next_step(conversation, searches), Search):
        searches.append(search(step.query))
        assert len(searches) <= 4
    return step


def reason(step):
    return step.reason if isinstance(step, Handoff) else None


def test_a_burst_gets_one_reply_from_one_search():
    burst = chat("oi", "quero trocar um produto", "comprei faz 3 dias")
    query = opening_query(burst)
    assert query == "quero trocar um produto comprei faz 3 dias"
    assert next_step(burst, [search(query)]) == Respond(f"From “Artigo 2”:\n\n{RETURNS}", (2,))


def test_greetings_and_courtesies_stay_out_of_the_query():
    burst = chat("Olá, bom dia!", "tudo bem?", "Oi, qual o prazo de entrega? Obrigada")
    assert opening_query(burst) == "qual o prazo de entrega?"


@pytest.mark.parametrize(
    "texts",
    [
        ("qual o prazo de entrega?", "vocês aceitam pix?"),
        ("qual o prazo de entrega e vocês aceitam pix?",),
    ],
)
def test_two_questions_get_one_reply_covering_both(texts):
    reply = run(chat(*texts))
    assert DELIVERY in reply.text
    assert PAYMENT in reply.text
    assert reply.sources == (3, 4)


def test_a_reply_admits_the_question_it_could_not_answer():
    reply = run(chat("vocês aceitam pix?", "vocês vendem bicicleta?"))
    assert PAYMENT in reply.text
    assert "nothing in our help articles about “vocês vendem bicicleta?”" in reply.text


def test_a_follow_up_uses_the_previous_question():
    follow_up = chat("e para o Nordeste?", before=ASKED_ABOUT_DELIVERY)
    assert opening_query(follow_up) == "qual o prazo de entrega? e para o Nordeste?"
    assert run(follow_up).text.endswith("\n\nNordeste: entrega em 5 a 9 dias úteis.")


@pytest.mark.parametrize("text", ["vocês aceitam pix?", "e como eu troco a minha senha?"])
def test_a_new_question_leaves_the_previous_one_behind(text):
    assert opening_query(chat(text, before=ASKED_ABOUT_DELIVERY)) == text


@pytest.mark.parametrize("text", ["e para o Japão?", "isso não ajudou em nada"])
def test_an_answer_is_not_repeated_to_someone_who_wanted_more(text):
    handoff = run(chat(text, before=ASKED_ABOUT_DELIVERY))
    assert handoff.reason == "NO_ANSWER"
    assert "qual o prazo de entrega?" in handoff.summary


def test_a_failed_search_is_retried_without_the_preamble():
    def strict_search(query):
        return Found(query, ()) if "bom dia" in query else search(query)

    assert DELIVERY in run(chat("oi bom dia qual o prazo de entrega"), strict_search).text


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([(2, RETURNS, 0.89), (3, PAYMENT, 0.88)], Offer),
        ([(2, RETURNS, 0.8), (3, PAYMENT, 0.8)], Respond),
        ([(2, RETURNS, 0.89), (3, PAYMENT, 0.5)], Offer),
        ([(2, "Entregamos o seu pedido em até duas semanas.", 0.9)], Respond),
        ([(2, DELIVERY, 0.9), (3, DELIVERY, 0.9)], Respond),
        ([(2, DELIVERY.replace("12", "20"), 0.9)], Offer),
    ],
)
def test_a_tie_among_different_articles_is_put_to_the_customer(others, expected):
    sources = tuple(
        Source(number, document_id, "", "", text, score)
        for number, (document_id, text, score) in enumerate([(1, DELIVERY, 0.9), *others], start=1)
    )
    assert type(run(chat("qual o prazo?"), lambda query: Found(query, sources))) is expected


def test_a_passage_in_the_customers_language_wins_a_close_call():
    portuguese = Source(1, 1, "Entrega", "", DELIVERY, 0.95)
    english = Source(2, 2, "Shipping", "", "Delivery takes 2 to 12 business days.", 0.93)
    reply = run(chat("how long does delivery take?"), lambda q: Found(q, (portuguese, english)))
    assert reply.sources == (2,)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("Oiii, boa tarde!",), "Hello, Ana! I'm an automatic assistant"),
        (("are you a robot?",), "automatic assistant"),
        (("ok", "muito obrigada!"), "You're welcome"),
        (("tchau",), "Goodbye"),
        (("ok",), "All right"),
        (("", " "), "I can only read text"),
    ],
)
def test_small_talk_gets_a_template_and_no_search(texts, expected):
    burst = chat(*texts, before=ASKED_ABOUT_DELIVERY, name="Ana Souza")
    assert opening_query(burst) is None
    reply = next_step(burst, [])
    assert expected in reply.text
    assert reply.sources == ()


@pytest.mark.parametrize(
    "texts",
    [
        ("me passa pra uma pessoa",),
        ("não quero falar com robô",),
        ("ATENDENTE!!!",),
        ("não, quero falar com atendente",),
        ("quero falar", "com alguém da equipe"),
        ("qual o prazo de entrega?", "melhor falar com um humano"),
        ("comprei uma geladeira e veio amassada e preciso falar com um atendente",),
        ("I'm not angry, but I want a real person",),
        ("need to talk to sombody",),
    ],
)
def test_a_wish_for_a_person_is_granted(texts):
    handoff = run(chat(*texts))
    assert (handoff.reason, handoff.priority) == ("CUSTOMER_REQUEST", "normal")


@pytest.mark.parametrize(
    "texts",
    [
        ("não estou frustrado, só quero saber o prazo de entrega",),
        ("nao estou frustrado so quero saber o prazo de entrega",),
        ("não quero falar com atendente, só o prazo",),
        ("I don't need a human, just tell me if you take Pix",),
        ("quero um atendente", "não precisa de atendente", "qual o prazo?"),
        ("minha irmã pode trocar o produto por mim?",),
        ("o atendente falou que aceita pix, é verdade?",),
    ],
)
def test_a_denial_or_a_mention_is_answered(texts):
    step = run(chat(*texts))
    assert isinstance(step, Respond)
    assert step.sources


@pytest.mark.parametrize(
    ("text", "expected", "priority"),
    [
        ("Que absurdo! Vocês não cumprem o prazo", "FRUSTRATION", "high"),
        ("I'm so frustrated with you guys", "FRUSTRATION", "high"),
        ("que palhaçada, chama um atendente", "CUSTOMER_REQUEST", "high"),
        ("por favor cancelem o pedido 9912", "NEEDS_ACTION", "normal"),
        ("outra pessoa pode retirar meu pedido?", "NO_ANSWER", "normal"),
        ("what is the longest river in Asia?", "NO_ANSWER", "normal"),
    ],
)
def test_a_handoff_has_a_reason_and_quotes_the_customer(text, expected, priority):
    handoff = run(chat(text))
    assert (handoff.reason, handoff.priority) == (expected, priority)
    assert text.split()[-1] in handoff.summary


@pytest.mark.parametrize("text", ["quero um atendente", "que absurdo", "vendem bicicleta?"])
def test_a_handed_back_message_is_not_handed_off_again(text):
    handed_back = (Turn("customer", text, pending=True), Turn("handoff", "Vou chamar a equipe."))
    assert isinstance(run(chat(before=handed_back)), Respond)
    assert PAYMENT in run(chat("aceitam pix?", before=handed_back)).text
    assert reason(run(chat("quero um atendente", before=handed_back))) == "CUSTOMER_REQUEST"


def test_a_flood_is_read_at_both_ends():
    flood = [f"Item {number} da lista, linha longa. " * 500 for number in range(49)]
    assert len(opening_query(chat(*flood))) <= 500
    handoff = run(chat(*flood, "quero falar com uma pessoa"))
    assert handoff.reason == "CUSTOMER_REQUEST"
    assert len(handoff.summary) < 600


@pytest.mark.parametrize("text", ["?", ",,,", "🦜", "x" * 16_000, "<script>%(a)s</script>", "你好"])
def test_odd_text_ends_in_a_reply_or_a_handoff(text):
    assert isinstance(run(chat(text)), Respond | Handoff)


@pytest.mark.parametrize(
    "text",
    [
        "Meu pedido não chegou",
        "a panela veio amassada, posso trocar?",
        "recebi hj mas faltou a tampa",
        "pedi a vermelha e mandaram a preta",
        "my order is late",
        "the lid arrived cracked",
        "paguei ontem e o motoboy nunca apareceu, ninguém me avisou",
        "the pan came today but no lid anywhere",
    ],
)
def test_what_happened_to_an_order_reaches_a_person(text):
    assert reason(run(chat(text))) == "NEEDS_ACTION"


@pytest.mark.parametrize(
    "text",
    [
        "vocês vendem no atacado?",
        "vcs tem saco de lixo?",
        "e se meu pedido chegar quebrado?",
        "what if my order arrives late?",
        "vou pensar mas me diz se vendem bicicleta",
    ],
)
def test_a_plain_question_is_neither_anger_nor_an_incident(text):
    assert reason(run(chat(text))) == "NO_ANSWER"


@pytest.mark.parametrize(
    "text",
    [
        "Não precisa chamar ninguém",
        "não precisa chamar ninguém, era só curiosidade",
        "vou pensar e volto",
        "let me check with my team first",
        "blz vlw 👍",
    ],
)
def test_an_aside_is_no_handoff(text):
    step = run(chat(text, before=ASKED_ABOUT_DELIVERY))
    assert (type(step), step.sources) == (Respond, ())
