"""Finding an emoji by its Unicode name, in any of the inbox's languages."""

import functools
import re

import emoji
from django.conf import settings
from django.utils.translation import get_language

from tenants.lib.text import fold

USUAL = [
    found["emoji"]
    for found in emoji.emoji_list(
        "🙂 😊 😀 😁 😉 😍 🥰 🤗 😅 😂 🤔 😮 😕 😔 😢 🥳 "
        "👍 👋 🙏 👏 🙌 🤝 💪 👌 👉 👇 ❤️ 💙 💚 ✨ 🎉 ⭐ "
        "✅ ❌ ⚠️ ❓ 💡 📌 ⏰ 📅 📦 🚚 🛒 🎁 💳 🧾 📞 📧"
    )
]
MOST_FOUND = 96
# Later ones are an empty box on many customers' phones.
NEWEST_VERSION = 13
SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")


def emoji_named(typed: str) -> list[tuple[str, str]]:
    """Each with its name in the current language. With nothing typed, the usual ones."""
    wanted = [f" {word}" for word in fold(typed).split()]
    found = [each for each, words in _words().items() if all(word in words for word in wanted)]
    shown = found[: MOST_FOUND if wanted else len(USUAL)]
    return [(each, _name(each, get_language() or "en")) for each in shown]


@functools.cache
def _words() -> dict[str, str]:
    """The usual ones first."""
    languages = [code for code, _label in settings.LANGUAGES]
    for code in languages:
        emoji.config.load_language(code[:2])
    others = sorted(
        each
        for each, facts in emoji.EMOJI_DATA.items()
        if facts["status"] == emoji.STATUS["fully_qualified"]
        and facts["E"] <= NEWEST_VERSION
        and not SKIN_TONE.search(each)
    )
    return {
        each: fold("".join(f" {_name(each, code)}" for code in languages))
        for each in [*USUAL, *others]
    }


def _name(character: str, language: str) -> str:
    names = emoji.EMOJI_DATA[character]
    return str(names.get(language[:2], names["en"])).strip(":").replace("_", " ")
