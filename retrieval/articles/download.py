from django.http import FileResponse, Http404
from django.utils.text import slugify

from retrieval.articles.versions import TEXT_FILENAME
from retrieval.models import Document


def download_of(document: Document) -> FileResponse:
    """The caller has checked who is asking. It never opens in the browser: it may be a web page."""
    newest = document.newest_revision()
    if newest is None:
        raise Http404
    is_written_here = newest.filename == TEXT_FILENAME and slugify(document.title)
    name = f"{slugify(document.title)}.md" if is_written_here else newest.filename
    try:
        file = newest.file.open("rb")
    except FileNotFoundError:  # it has just been replaced
        raise Http404 from None
    return FileResponse(
        file,
        as_attachment=True,
        filename=name,
        content_type="application/octet-stream",
        headers={"Cache-Control": "private, no-store"},
    )
