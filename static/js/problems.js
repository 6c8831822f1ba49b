// The texts are data attributes of the toast, so that the server translates them.

const toast = document.getElementById("problem");
toast.querySelector("button").addEventListener("click", clearProblem);

export function showProblem(text) {
  toast.querySelector("span").textContent = text;
  toast.hidden = false;
}

export function clearProblem() {
  toast.hidden = true;
}

export function showKnownProblem(name) {
  showProblem(toast.dataset[name]);
}

export function showFailure(xhr, target) {
  const hasReason = xhr.status < 500 || xhr.status === 507; // the second is a full disk
  const isRefusal = hasReason && xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (target?.dataset.unavailable) target.textContent = target.dataset.unavailable;
  else if (isRefusal) showProblem(xhr.responseText);
  else showKnownProblem(xhr.status === 404 ? "gone" : "failed");
}
