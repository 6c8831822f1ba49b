// Runs the ChatwootService of an Evolution API checkout, with WhatsApp and its database played here.
// Usage: node evolution.cjs CHECKOUT PORT BALCAO_URL ACCOUNT_ID TOKEN

const fs = require("fs");
const http = require("http");
const path = require("path");

const [checkout, port, url, accountId, token] = process.argv.slice(2);
const STALL_MS = 20_000;

// Its telemetry, logger, pictures and direct database access are left out.
const REPLACED = {
  sendTelemetry: "exports.sendTelemetry = () => {};",
  "logger.config": "exports.Logger = class { log() {} info() {} verbose() {} warn() {} debug() {} error(e) { console.error(e); } };",
  "env.config": "exports.ConfigService = class { get() { return 'pt-BR'; } };",
  "postgres.client": "exports.postgresClient = { getChatwootConnection() {} };",
  "chatwoot-import-helper": "exports.chatwootImport = { clearAll() {} };",
  jimp: "",
};

async function loadService() {
  const outfile = path.join(__dirname, "service.cjs");
  fs.cpSync(path.join(checkout, "src/utils/translations"), path.join(__dirname, "translations"), { recursive: true });
  const replace = (build) => {
    const filter = new RegExp(`(^|/)(${Object.keys(REPLACED).join("|")})$`);
    build.onResolve({ filter }, (file) => ({ path: path.basename(file.path), namespace: "replaced" }));
    build.onLoad({ filter: /./, namespace: "replaced" }, (file) => ({ contents: REPLACED[file.path] }));
  };
  await require("esbuild").build({
    entryPoints: [path.join(checkout, "src/api/integrations/chatbot/chatwoot/services/chatwoot.service.ts")],
    bundle: true,
    platform: "node",
    nodePaths: [path.join(__dirname, "node_modules")],
    plugins: [{ name: "replace", setup: replace }],
    logLevel: "error",
    outfile,
  });
  return require(outfile).ChatwootService;
}

function start(ChatwootService) {
  const instance = { instanceName: "shop", instanceId: "1" };
  const settings = { enabled: true, url, accountId, token, nameInbox: "Shop", autoCreate: true, mergeBrazilContacts: true, reopenConversation: false };
  const config = { SERVER: { URL: `http://127.0.0.1:${port}` }, CHATWOOT: { BOT_CONTACT: true, IMPORT: { DATABASE: { CONNECTION: {} } } } };
  const [cached, sent] = [new Map(), []];

  async function send(number, content) {
    if (content.text?.includes("UNREACHABLE")) throw new Error("Connection Closed");
    const id = `OUT${sent.push({ number, ...content })}`;
    if (sent.length % 5 === 0) await new Promise((resolve) => setTimeout(resolve, STALL_MS));
    return { key: { id } };
  }

  const phone = {
    instanceId: "1",
    connectionStatus: { state: "close" },
    setChatwoot: async () => {},
    findChatwoot: async () => settings,
    profilePicture: async () => ({}),
    client: { groupMetadata: async () => ({ subject: "Family" }) },
    connectToWhatsapp: () => service.eventWhatsapp("qrcode.updated", instance, { qrcode: { base64: "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAA" } }),
    getBase64FromMediaMessage: async ({ message }) => message.media,
    textMessage: ({ number, text }) => send(number, { text }),
    mediaMessage: async ({ number, caption, fileName, media }) => send(number, { text: caption, fileName, file: await (await fetch(media)).text() }),
  };
  const database = { message: { findFirst: async () => null }, $executeRaw: async () => 0, $queryRaw: async () => [] };
  const cache = { has: (key) => cached.has(key), get: (key) => cached.get(key), set: (key, value) => cached.set(key, value), delete: (key) => cached.delete(key) };
  const service = new ChatwootService({ waInstances: { shop: phone } }, { get: (name) => config[name] }, database, cache);

  const routes = {
    "/connect": async () => Boolean(await service.create(instance, settings)),
    "/whatsapp": async (body) => Boolean(await service.eventWhatsapp("messages.upsert", instance, body)),
    "/chatwoot/webhook/shop": (body) => service.receiveWebhook(instance, body),
    "/sent": () => sent,
  };
  http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    response.end(JSON.stringify(await routes[request.url](JSON.parse(body || "{}"))));
  }).listen(Number(port), "127.0.0.1");
}

loadService().then(start);
