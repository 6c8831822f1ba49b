from playwright.sync_api import expect

from agents.replies.files import SPEECH_PATIENCE
from tests.agents.attachments.customer import RETURNS_CLIP
from tests.browser.operating import open_conversation, serious_findings
from tests.standins.shop import RETURNS


def test_a_transcript_appears_under_a_player_that_is_left_alone(page, shop, live):
    shop.learn(*RETURNS)
    id = shop.say("hello")
    open_conversation(page, id)
    live.http.post(
        "/api/v1/messages",
        data={"contact.external_id": "ana"},
        files={"files": ("voice.ogg", RETURNS_CLIP.read_bytes())},
        headers={"Authorization": f"Bearer {shop.key}"},
    )
    expect(page.get_by_text("Transcribing…")).to_be_visible()
    page.locator("audio").evaluate("player => { player.loop = true; return player.play() }")
    # Whisper runs at low priority, so it gets as long as a reply would wait for it.
    patience = SPEECH_PATIENCE.total_seconds() * 1000
    expect(page.locator("audio + .heard")).to_contain_text("return a product", timeout=patience)
    assert page.locator("audio").evaluate("player => !player.paused")
    expect(page.locator(".from-ai").last).to_contain_text("30 days")
    assert serious_findings(page) == []
