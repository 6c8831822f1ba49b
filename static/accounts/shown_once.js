const secret = document.getElementById("secret");
const copy = document.getElementById("copy");

// Reloading would send the form again and make a second secret.
history.replaceState(null, "", document.getElementById("done").href);

secret.addEventListener("focus", () => secret.select());
copy.addEventListener("click", async () => {
  secret.select();
  // Over plain HTTP, browsers offer only the older command.
  if (navigator.clipboard) await navigator.clipboard.writeText(secret.value);
  else document.execCommand("copy");
  copy.textContent = copy.dataset.done;
});
