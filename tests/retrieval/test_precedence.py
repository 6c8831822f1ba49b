import threading

from retrieval.encoders import precedence
from retrieval.encoders.precedence import Precedence, in_bulk


def test_a_document_waits_for_questions_and_then_goes_on(monkeypatch):
    monkeypatch.setattr(precedence, "QUIET_SECONDS", 3600)
    monkeypatch.setattr(precedence, "LONGEST_WAIT_SECONDS", 3600)
    encoders, order = Precedence(workers=1), []

    def encode(what):
        with encoders.batch():
            order.append(what)

    encode("question")
    document = threading.Thread(target=in_bulk()(encode), args=["document"])
    document.start()
    document.join(0.1)
    encode("question")
    monkeypatch.setattr(precedence, "QUIET_SECONDS", 0)
    document.join()
    assert order == ["question", "question", "document"]
