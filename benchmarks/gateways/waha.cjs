// The calls that WAHA's Chatwoot app makes, in its order and through its SDK. WAHA itself is not run.
// Usage: node waha.cjs BALCAO_URL ACCOUNT_ID TOKEN

const assert = require("assert");
const http = require("http");
const Chatwoot = require("@figuro/chatwoot-sdk").default;

const [basePath, accountId, token] = process.argv.slice(2);
const sdk = new Chatwoot({ config: { basePath, token } });
const CHAT_ID = "waha_whatsapp_chat_id";

async function conversationWith(inbox, chatId, contact) {
  const payload = [CHAT_ID, "identifier"].map((attribute_key) => ({ attribute_key, filter_operator: "equal_to", values: [chatId], query_operator: "OR" }));
  const inboxIdentifier = inbox.inbox_identifier;
  let [found] = (await sdk.contacts.filter({ accountId, payload })).payload;
  if (!found) {
    const { id } = await sdk.client.contacts.create({ inboxIdentifier, data: contact });
    found = (await sdk.contacts.get({ accountId, id })).payload;
  }
  await sdk.contacts.update({ accountId, id: found.id, data: { custom_attributes: { [CHAT_ID]: chatId } } });
  const contactIdentifier = found.contact_inboxes.find((each) => each.inbox.id === inbox.id).source_id;
  const [open] = (await sdk.contacts.listConversations({ accountId, id: found.id })).payload;
  const { id } = open ?? (await sdk.client.conversations.create({ inboxIdentifier, contactIdentifier }));
  return { conversationId: id, seen: `/public/api/v1/inboxes/${inboxIdentifier}/contacts/${contactIdentifier}/conversations/${id}/update_last_seen` };
}

async function main() {
  const server = http.createServer().listen(0, "127.0.0.1");
  await new Promise((resolve) => server.on("listening", resolve));
  const reply = new Promise((resolve) => server.on("request", async (request, response) => {
    resolve(JSON.parse(Buffer.concat(await request.toArray())));
    response.end("{}");
  }));
  const channel = { type: "api", webhook_url: `http://127.0.0.1:${server.address().port}/` };
  const inbox = await sdk.inboxes.create({ accountId, data: { name: "WAHA", channel } });

  const { id } = await sdk.customAttributes.create({ accountId, data: { attribute_key: CHAT_ID, attribute_model: 1, attribute_display_type: 0 } });
  await sdk.customAttributes.update({ accountId, id, data: { attribute_display_name: "Chat ID" } });
  assert.equal((await sdk.customAttributes.list({ accountId, attributeModel: "1" }))[0].attribute_key, CHAT_ID);

  const control = await conversationWith(inbox, "whatsapp.integration", { identifier: "whatsapp.integration", name: "WhatsApp" });
  await sdk.messages.create({ accountId, ...control, data: { content: "Connected", message_type: "incoming" } });

  const [chatId, contact] = ["5511988887777@c.us", { name: "Ana", phone_number: "+5511988887777" }];
  const chat = await conversationWith(inbox, chatId, contact);
  assert.deepEqual(await conversationWith(inbox, chatId, contact), chat);
  const attachments = [{ content: "aGk=", encoding: "base64", filename: "a.txt" }];
  const data = { content: "Posso pagar com Pix?", message_type: "incoming", private: false, attachments, content_attributes: {} };
  const question = await sdk.messages.create({ accountId, ...chat, data });

  const answer = await reply;
  assert.equal(answer.conversation.meta.sender.custom_attributes[CHAT_ID], chatId);
  const updated = await sdk.messages.update({ accountId, ...chat, messageId: answer.id, data: { status: "delivered" } });
  assert.equal(updated.status, "delivered");
  assert.ok((await fetch(basePath + chat.seen, { method: "POST" })).ok);
  await sdk.messages.delete({ accountId, ...chat, messageId: question.id });
  process.exit(0);
}

main();
