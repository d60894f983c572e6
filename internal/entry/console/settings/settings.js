// The picture of the next twelve months follows the pickers.
const preview = document.getElementById("preview");
const delay = document.getElementById("delay");
let latest = 0;
delay.addEventListener("change", async () => {
  const turn = ++latest;
  const answer = await fetch(`${preview.dataset.source}?${new URLSearchParams(new FormData(delay))}`, { headers: { "Bide-Fetch": "1" } }).catch(() => null);
  const text = (await answer?.text()) ?? "The picture could not be loaded.";
  if (turn === latest) preview[answer?.ok ? "innerHTML" : "textContent"] = text;
});

// A list of recipients always ends with an empty row.
document.getElementById("notify").addEventListener("input", ({ target }) => {
  const row = target.closest(".recipient");
  if (target.tagName !== "INPUT" || row.nextElementSibling) return;
  const empty = row.cloneNode(true);
  empty.querySelector("input").value = "";
  row.after(empty);
});
