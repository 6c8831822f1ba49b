from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AgentsConfig(AppConfig):
    name = "agents"
    verbose_name = _("AI")

    def ready(self) -> None:
        from agents.replies.forgetting import forget_words
        from agents.retention import articles_written_from, erase_trials, runs_without_conversation
        from inbox.privacy.actions import collect_articles, person_erased
        from inbox.privacy.removal import words_removed
        from inbox.privacy.retention import collect_expired_rows

        words_removed.connect(forget_words)
        collect_expired_rows.connect(runs_without_conversation)
        person_erased.connect(erase_trials)
        collect_articles.connect(articles_written_from)
