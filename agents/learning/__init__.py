"""From questions that the agent missed, through gaps, to articles that it answers from."""
