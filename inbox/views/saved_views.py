from inbox.actions import saved_views
from inbox.views import address
from inbox.views.commands import command
from inbox.views.forms import NewViewForm, ViewNameForm
from tenants.middleware import MemberRequest


@command
def keep(request: MemberRequest) -> None:
    """Keeps the list that the address names."""
    fields = NewViewForm(request.POST).cleaned_or_refused()
    saved_views.keep_view(request.member, filters=address.selection(request).to_save, **fields)


@command
def rename(request: MemberRequest, view_id: int) -> None:
    view = saved_views.view_for(request.member, view_id)
    view.name = ViewNameForm(request.POST).cleaned_or_refused()["name"]
    saved_views.save_view(request.member, view)


@command
def delete(request: MemberRequest, view_id: int) -> None:
    saved_views.delete_view(request.member, saved_views.view_for(request.member, view_id))
