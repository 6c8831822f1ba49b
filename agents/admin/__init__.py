from agents.admin import cases, runs

__all__ = ["cases", "runs"]
