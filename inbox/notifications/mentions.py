"""A mention is plain text, so that a note from the API has them as one from the inbox does.

After the @ comes a colleague's name, its first words if only one colleague's begins so, or their
e-mail address. Case and accents do not matter, and the longest match wins.
"""

import re
from collections import Counter, defaultdict

from inbox.access import colleagues_on
from inbox.models import Conversation
from tenants.lib.text import fold
from tenants.models import Member

# Not inside an e-mail address or a link.
BEFORE = r"(?<![\w/@])@"
# Not the start of a longer word, an address or a domain.
AFTER = r"(?![\w@]|[.+-]\w)"


def mentioned_in(text: str, conversation: Conversation, author: Member | None) -> list[Member]:
    """Those who can open the conversation, other than the author."""
    text = _plain(text)
    if not re.search(BEFORE, text):
        return []
    # Everyone's names count, or "@Ana Lima", who has no access, would be read as another "@Ana".
    everyone = Member.objects.filter(organization_id=conversation.organization_id)
    # By each text that names them in full, and by each that is only how their name begins.
    whole: dict[str, list[Member]] = defaultdict(list)
    begun: dict[str, list[Member]] = defaultdict(list)
    for member in everyone.select_related("user"):
        words = _name_of(member).split()
        for handle in {_name_of(member), _plain(member.user.email)}:
            # Someone who has left gives way to a present colleague whose name begins with theirs.
            (whole if member.is_active else begun)[handle].append(member)
        for length in range(1, len(words)):
            begun[" ".join(words[:length])].append(member)
    handles = sorted(filter(None, {*whole, *begun}), key=len, reverse=True)
    written = re.findall(f"{BEFORE}({'|'.join(map(re.escape, handles))}){AFTER}", text)
    within_reach = set(colleagues_on(conversation)) - {author} if written else set()
    meant = (within_reach.intersection(whole[handle] or begun[handle]) for handle in written)
    return list(dict.fromkeys(members.pop() for members in meant if len(members) == 1))


def offered_for(typed: str, conversation: Conversation, author: Member) -> list[tuple[Member, str]]:
    """Colleagues with a word that starts as typed, each with the text that mentions only them."""
    colleagues = [member for member in colleagues_on(conversation) if member != author]
    bearers = Counter(map(_name_of, colleagues))
    start = _plain(typed)
    found = [
        member
        for member in colleagues
        if f" {start}" in f" {_name_of(member)}" or member.user.email.startswith(start)
    ]
    found.sort(key=lambda member: not _name_of(member).startswith(start))
    return [
        (member, " ".join(str(member).split()))
        if _name_of(member) and bearers[_name_of(member)] == 1
        else (member, member.user.email)
        for member in found
    ]


def _name_of(member: Member) -> str:
    return " ".join(_plain(str(member)).split())


def _plain(text: str) -> str:
    # Phones type a curly apostrophe.
    return re.sub(r"[ \t]+", " ", fold(text).replace("’", "'"))
