"""An organization's own keys for Gemini and OpenAI: testing, storing and removing them."""
