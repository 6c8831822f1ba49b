import pytest

from inbox.language import detect_language


@pytest.mark.parametrize(
    "text",
    ["oi", "OIII", "quero cancelar", "vlw", "cade meu pedido", "devolucao rapida", "atendente"],
)
def test_short_portuguese(text):
    assert detect_language([text], "en") == "pt-br"


@pytest.mark.parametrize(
    "text",
    ["hi", "heyy", "talk to a human", "agent", "I’m lost", "do you ship to São Paulo?", "refund"],
)
def test_short_english(text):
    assert detect_language([text], "pt-br") == "en"


@pytest.mark.parametrize("default", ["pt-br", "en"])
@pytest.mark.parametrize(
    "text", ["", "ok", "123", "👍", "pix", "no", "João", "my.order@example.com", "你好", "\ud800"]
)
def test_default_when_nothing_tells(text, default):
    assert detect_language([text], default) == default


def test_no_messages():
    assert detect_language([], "en") == "en"


def test_neutral_messages_keep_the_earlier_language():
    assert detect_language(["where is my order", "12345", "ok", "👍"], "pt-br") == "en"


def test_a_borrowed_word_does_not_switch_language():
    assert detect_language(["qual o prazo de entrega?", "thanks"], "en") == "pt-br"
    assert detect_language(["meu mouse bluetooth veio sem o tracking"], "en") == "pt-br"


def test_a_sentence_switches_language():
    texts = ["oi", "qual o prazo de entrega?", "sorry, can you answer in English?"]
    assert detect_language(texts, "pt-br") == "en"
