"""Labels and canned responses. Ours stay as they are where the names are the same."""

import colorsys
import re

from audit.trail import SYSTEM
from inbox.actions.presets import save_label, save_saved_reply
from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.lists import id_of, unpaged
from inbox.imports.people import Outcome
from inbox.models import Colour, Label, SavedReply
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.errors import Refused
from tenants.lib.lenient_json import LenientJson

LONGEST_NAME = 40
# Where each ends on the colour wheel, in degrees.
HUES = {15: Colour.RED, 70: Colour.ORANGE, 170: Colour.GREEN, 255: Colour.BLUE, 330: Colour.PURPLE}
LEAST_SATURATION = 0.2
NAME_VARIABLE = re.compile(r"\{\{\s*contact\.(name|first_name)\s*\}\}")
FILLED_HERE = re.compile(
    r"\{\{\s*(agent\.(first_)?name|contact\.(email|phone|custom_attribute\.\w+))\s*\}\}"
)


def import_labels(job: Job, in_use: set[str]) -> dict[str, Label]:
    """By Chatwoot's name. A conversation can carry one that the list lacks."""
    listed = {
        each["title"].text(): each["color"].text() for each in unpaged(job, "labels", "labels")
    }
    ours = {each.name.lower(): each for each in Label.objects.filter(organization=job.organization)}
    labels = {}
    for title in sorted({*listed, *in_use} - {""}):
        name = title[:LONGEST_NAME]
        with job.one_of("labels", title):
            is_new = name.lower() not in ours
            label = ours.get(name.lower()) or Label(
                organization=job.organization, name=name, colour=_colour(listed.get(title, ""))
            )
            if is_new and not job.dry_run:
                save_label(label, actor=SYSTEM)
            labels[title] = ours[name.lower()] = label
            job.report.count("labels", Outcome.ADDED if is_new else Outcome.UNCHANGED)
    return labels


def import_saved_replies(job: Job) -> None:
    for record in unpaged(job, "saved replies", "canned_responses"):
        with job.one_of("saved replies", record["short_code"].text() or id_of(record)):
            job.report.count("saved replies", _import_saved_reply(job, record))


def _import_saved_reply(job: Job, record: LenientJson) -> Outcome:
    shortcut = "-".join(re.findall(r"[\w-]+", record["short_code"].text()))[:LONGEST_NAME]
    text = NAME_VARIABLE.sub(r"{\1}", record["content"].text(MAX_TEXT_LENGTH))
    if not shortcut or not text:
        raise Refused("empty", "the shortcut or the text is empty")
    ours = SavedReply.objects.filter(organization=job.organization, member=None)
    if same := ours.filter(shortcut__iexact=shortcut).first():
        if same.text != text:
            raise Refused("shortcut_taken", "the shortcut has another text here")
        return Outcome.UNCHANGED
    if "{{" in FILLED_HERE.sub("", text):
        job.report.remark("Edit the {{variables}} out of these saved replies", shortcut)
    if not job.dry_run:
        reply = SavedReply(organization=job.organization, shortcut=shortcut, text=text)
        save_saved_reply(reply, actor=SYSTEM)
    return Outcome.ADDED


def _colour(code: str) -> Colour:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", code):
        return Colour.GREY
    hue, saturation, _value = colorsys.rgb_to_hsv(*(part / 255 for part in bytes.fromhex(code[1:])))
    nearest = next((colour for end, colour in HUES.items() if hue * 360 < end), Colour.RED)
    return nearest if saturation >= LEAST_SATURATION else Colour.GREY
