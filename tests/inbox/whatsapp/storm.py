"""Shuffled and repeated messages, against a Meta and a receiver that fail one call in five."""

import itertools
import random
from collections import Counter, defaultdict

from tests.standins.script import DROP, HttpError, reply
from tests.standins.whatsapp import GraphError, Person, Then, status

MESSAGES_EACH = 10


class Storm:
    def __init__(self, seed, customers, meta, receiver, model, *, stall):
        self.random, self.meta, self.receiver = random.Random(seed), meta, receiver
        people = [Person(f"55889{70_000_000 + n}", f"BR.{n}", f"C{n}") for n in range(customers)]
        self.written = [
            person.says(f"Question {n} from {person.name}", ago=MESSAGES_EACH - n)
            for person in people
            for n in range(MESSAGES_EACH)
        ]
        self.posts = self.written + self.random.sample(self.written, len(self.written) // 5)
        self.random.shuffle(self.posts)

        # No two answers have the same words, so that a repeat cannot hide.
        numbers, self.calls = itertools.count(1), len(self.written) * 10
        model.script = [lambda: reply(f"Answer {next(numbers)}.", sources=())] * self.calls
        errors = [GraphError(131000, 500), GraphError(130429), GraphError(131026)]
        meta.script = self._faulty([*errors, stall, Then(stall), Then(DROP)])
        receiver.script = self._faulty([HttpError(500), DROP, stall, Then(stall)])
        self.scripts = {"Meta": [*meta.script], "receiver": [*receiver.script]}
        self.confirmed = 0

    def statuses(self):
        """For what has reached a customer since the last call, in any order."""
        fresh = self.meta.sent[self.confirmed :]
        self.confirmed += len(fresh)
        told = [status(sent, name) for sent in fresh for name in ("sent", "delivered", "read")]
        return self.random.sample(told, len(told))

    def counts(self, api):
        conversations = api.get("conversations?limit=200")["results"]
        messages = [message for one in conversations for message in api.messages(one["id"])]
        return (
            self._inbound(conversations, messages)
            | self._outbound(messages)
            | self._hooks(messages)
        )

    def _inbound(self, conversations, messages):
        stored = Counter(one["external_id"] for one in messages if one["author"] == "customer")
        written = [value["messages"][0]["id"] for value in self.written]
        return {
            "messages written": len(written),
            "messages posted": len(self.posts),
            "conversations": len(conversations),
            "messages stored once": sum(stored[id] == 1 for id in written),
            "messages lost": sum(stored[id] == 0 for id in written),
            "messages stored twice": sum(stored[id] > 1 for id in written),
            "conversations left with a person": sum(c["owner"] == "human" for c in conversations),
        }

    def _outbound(self, messages):
        answers = [one for one in messages if one["author"] == "ai"]
        ends = Counter(one["delivery"] for one in answers)
        got = Counter((sent["to"], sent["text"]["body"]) for sent in self.meta.sent)
        reached = set(self.meta.texts)
        is_misreported = [
            (one["text"] in reached) != (one["delivery"] in ("sent", "delivered", "read"))
            for one in answers
        ]
        return self._faults("Meta", self.meta) | {
            "answers": len(answers),
            "answers sent": ends["sent"] + ends["delivered"] + ends["read"],
            "answers read": ends["read"],
            "answers failed": ends["failed"],
            "answers unknown": ends["unknown"],
            "answers pending": ends["pending"],
            "answers received by customers": len(got),
            "answers received twice": sum(count > 1 for count in got.values()),
            "answers whose state is untrue": sum(is_misreported),
        }

    def _hooks(self, messages):
        events = {event["webhook-id"]: event for event in self.receiver.events}
        told = [event["data"] for event in events.values() if event["type"] == "message.created"]
        public = {one["id"] for one in messages if not one["private"]}
        orders = defaultdict(list)
        for message in told:
            orders[message["conversation_id"]].append(message["id"])
        ids = Counter(message["id"] for message in told)
        return self._faults("receiver", self.receiver) | {
            "public messages": len(public),
            "message events received": len(told),
            "message events missing": len(public - set(ids)),
            "message events private, or under a second id": len(told) - len(public & set(ids)),
            "conversations told out of order": sum(ids != sorted(ids) for ids in orders.values()),
            "events repeated under the same id": len(self.receiver.events) - len(events),
        }

    def _faulty(self, faults):
        script = []
        for fault in itertools.islice(itertools.cycle(faults), self.calls // 5):
            script += self.random.sample([fault, None, None, None, None], 5)
        return script

    def _faults(self, name, stand_in):
        played = self.scripts[name][: self.calls - len(stand_in.script)]
        failed = sum(step is not None for step in played)
        return {f"calls to {name}": len(played), f"calls to {name} that failed or stalled": failed}


MUST_BE_ZERO = [
    "messages lost",
    "messages stored twice",
    "answers pending",
    "answers received twice",
    "answers whose state is untrue",
    "message events missing",
    "message events private, or under a second id",
    "conversations told out of order",
]
