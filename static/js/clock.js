// Waiting times and deadlines move by the rules of the `time_since` and `time_left` filters.

const TICK_MS = 15_000;

function inShort(ms) {
  const minutes = Math.max(0, Math.floor(ms / 60_000));
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
}

setInterval(() => {
  for (const time of document.querySelectorAll("time[data-since]")) {
    time.textContent = inShort(Date.now() - Date.parse(time.dateTime));
  }
  for (const time of document.querySelectorAll("time[data-left]")) {
    const left = Date.parse(time.dateTime) - Date.now();
    time.textContent = time.dataset[left > 0 ? "left" : "late"].replace("{time}", inShort(Math.abs(left)));
    time.parentElement.classList.toggle("danger", left <= 0);
  }
}, TICK_MS);
