from retrieval.admin.document_form import DocumentForm, SeveralFilesField, SeveralFilesInput
from retrieval.admin.documents import DocumentAdmin
from retrieval.admin.sources import SourceAdmin

__all__ = ["DocumentAdmin", "DocumentForm", "SeveralFilesField", "SeveralFilesInput", "SourceAdmin"]
