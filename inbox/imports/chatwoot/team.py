"""Chatwoot's agents as members here, matched by e-mail. Nobody is invited or given access."""

from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.lists import id_of, unpaged
from inbox.imports.chatwoot.records import Thread
from inbox.models import Status
from tenants.models import Member


class Team:
    def __init__(self, job: Job, threads: list[Thread]) -> None:
        self.job = job
        members = Member.objects.filter(organization=job.organization).select_related("user")
        self.members = {each.user.email.lower(): each for each in members.order_by("is_active")}
        assignees = {thread.assignee_id: thread.assignee_email for thread in threads}
        agents = unpaged(job, "agents", "agents")
        self.emails = assignees | {id_of(each): each["email"].text().lower() for each in agents}

    def member(self, agent_id: int) -> Member | None:
        return self.members.get(self.emails.get(agent_id, "")) if agent_id else None

    def assignee_of(self, thread: Thread) -> Member | None:
        email = thread.assignee_email or self.emails.get(thread.assignee_id, "")
        if not email and not thread.assignee_id:
            return None
        member = self.members.get(email)
        can_open_it = member and member.is_active and member.sees_site(self.job.site.pk)
        if member and (can_open_it or thread.status == Status.RESOLVED):
            return member
        self.job.report.remark(
            "Left unassigned, because no member of the site has the agent's e-mail",
            email or f"agent {thread.assignee_id}",
        )
        return None
