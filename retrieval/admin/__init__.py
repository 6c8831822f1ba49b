from retrieval.admin.document_form import DocumentForm, SeveralFilesField, SeveralFilesInput
from retrieval.admin.documents import DocumentAdmin

__all__ = ["DocumentAdmin", "DocumentForm", "SeveralFilesField", "SeveralFilesInput"]
