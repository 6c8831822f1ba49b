import argparse
import os
import sys
from functools import partial

from benchmarks import production
from benchmarks.production import answering, ingestion, intake, memory, sockets
from tests.stack import Stack
from tests.standins.gemini import GeminiStandIn
from tests.standins.whatsapp import WhatsAppStandIn


def main() -> None:
    model, meta = GeminiStandIn(), WhatsAppStandIn()
    # Memory is read last, after everything else has had its chance to use some.
    parts = {
        "intake": partial(intake.measure, meta=meta),
        "sockets": sockets.measure,
        "ingestion": ingestion.measure,
        "answering": partial(answering.measure, generative_model=model.model),
        "memory": partial(memory.measure, generative_model=model.model),
    }
    parser = argparse.ArgumentParser(description=production.__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    chosen = parser.parse_args().only or parts
    unlimited = {"BALCAO_API_RATE": "10000000/min", "BALCAO_TRUSTED_PROXIES": "127.0.0.1"}
    with model, meta, Stack(**unlimited, **model.environment, **meta.environment) as stack:
        stack.start()
        missed = [name for name in chosen if not parts[name](stack)]
    print(f"\nLoad average {os.getloadavg()[1]:.1f}. Out of bounds: {', '.join(missed) or 'none'}")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
