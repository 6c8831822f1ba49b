{% load static %}// Shows pushes. It handles no request and keeps no cache, so no conversation stays on the device.

const INBOX = "{% url 'inbox' %}";

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => event.waitUntil(show(event.data.json())));

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openInbox(event.notification.data));
});

async function show(alert) {
  const { id, title, body, tag } = alert;
  const [shown] = await registration.getNotifications({ tag });
  await registration.showNotification(title, {
    body,
    tag,
    data: alert,
    // The same push comes twice if its sender was killed, and then makes no second sound.
    renotify: shown?.data?.id !== id,
    icon: "{% static 'app/icon-192.png' %}",
    badge: "{% static 'app/badge.png' %}",
  });
}

async function openInbox(alert) {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const isInbox = ({ url }) => new RegExp(`^${INBOX}(\\d+/)?$`).test(new URL(url).pathname);
  const inbox = windows.find(isInbox);
  if (!inbox) return clients.openWindow(alert.url);
  inbox.postMessage(alert);
  return inbox.focus();
}
