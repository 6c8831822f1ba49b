/** Attachments are fetched with the visitor's token, so their addresses open for nobody else. */

import { request } from "./server.js";

const PATIENCE_MS = 300_000;

const viewer = document.getElementById("viewer");
const fetched = new WeakMap();

const inSight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    // One that fails stays a button, and a click tries again.
    if (isIntersecting) showPicture(target).catch(() => {});
  }
});

export function watchPictures(message) {
  for (const button of message.querySelectorAll(".picture")) inSight.observe(button);
}

export function offerFiles(onError) {
  document.getElementById("messages").addEventListener("click", ({ target }) => {
    const button = target.closest("[data-file]");
    if (button) open(button).catch(onError);
  });
  viewer.addEventListener("click", ({ target }) => target === viewer && viewer.close());
}

async function open(button) {
  const saving = { href: await addressOf(button), download: button.dataset.name };
  if (!button.matches(".picture")) return Object.assign(document.createElement("a"), saving).click();
  Object.assign(viewer.querySelector("a"), saving);
  viewer.querySelector("img")?.remove();
  viewer.append(await pictureOf(button));
  viewer.showModal();
}

async function showPicture(button) {
  inSight.unobserve(button);
  const picture = await pictureOf(button);
  await picture.decode();
  button.replaceChildren(picture);
}

async function pictureOf(button) {
  return Object.assign(new Image(), { src: await addressOf(button), alt: button.dataset.name });
}

async function addressOf(button) {
  if (!fetched.has(button)) {
    const response = await request(`files/${button.dataset.file}`, { patienceMs: PATIENCE_MS });
    fetched.set(button, URL.createObjectURL(await response.blob()));
  }
  return fetched.get(button);
}
