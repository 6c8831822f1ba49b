"""What a stand-in can be told to do with a request, whichever provider it plays."""

from dataclasses import dataclass

ANSWER = "Here is what our documents say."
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 100


@dataclass(frozen=True)
class Turn:
    calls: tuple = ()  # (tool name, arguments)
    text: str = ""
    reasoning: str = ""
    finish: str = "STOP"  # in Gemini's words; one that the others lack is sent as it is

    def __add__(self, other):
        return Turn(
            self.calls + other.calls, self.text + other.text, self.reasoning + other.reasoning
        )


@dataclass(frozen=True)
class HttpError:
    """Its text repeats the key, as some servers' do."""

    status: int
    retry_after: float | None = None


# Faults of the connection, and a prompt that the provider's filter stops.
DROP, HANG, DRIP, NOT_JSON, BLOCKED = "drop", "hang", "drip", "not json", "blocked"


def call(name, arguments):
    return Turn(calls=((name, arguments),))


def reply(text=ANSWER, sources=(1,)):
    return call("reply", {"text": text, "sources": list(sources)})


def search(query):
    return call("search_knowledge", {"query": query})


def handoff(reason="CUSTOMER_REQUEST", summary="Wants to talk to a person.", **arguments):
    return call("handoff_to_human", {"reason": reason, "summary": summary, **arguments})
