from django.urls import path

from agents.learning import views
from agents.learning.wrong_answers import check_source, set_source_published

SOURCE = "sources/<int:document_id>"

urlpatterns = [
    path("", views.wrong_answer, name="wrong_answer"),
    path("mark/", views.mark_wrong, name="mark_wrong"),
    path("unmark/", views.unmark_wrong, name="unmark_wrong"),
    path("correct/", views.correct_source, name="correct_source"),
    path(f"{SOURCE}/check/", views.change_source, {"action": check_source}, name="check_source"),
    *(
        path(
            f"{SOURCE}/{verb}/",
            views.change_source,
            {"action": set_source_published, "is_published": verb == "publish"},
            name=f"{verb}_source",
        )
        for verb in ("publish", "unpublish")
    ),
]
