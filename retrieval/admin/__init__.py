from retrieval.admin.document_form import DocumentForm
from retrieval.admin.documents import DocumentAdmin

__all__ = ["DocumentAdmin", "DocumentForm"]
