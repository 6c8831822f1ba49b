from agents.admin import cases, gaps, runs

__all__ = ["cases", "gaps", "runs"]
