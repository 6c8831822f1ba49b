from agents.admin import cases, gaps, runs, tools

__all__ = ["cases", "gaps", "runs", "tools"]
