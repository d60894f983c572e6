// What every page shares. Pages work on HTML from the server: no script parses users' JSON, which would round long numbers.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { opens, closes, back, copies } = button.dataset;
  if (opens) document.getElementById(opens).showModal();
  if (closes !== undefined) button.closest("dialog").close();
  if (back !== undefined) history.back();
  if (copies) {
    const source = document.getElementById(copies);
    getSelection().selectAllChildren(source);
    navigator.clipboard?.writeText(source.textContent).then(() => (button.textContent = "Copied"));
  }
});

// A second click on a slow line must not make a second run.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 3000);
});

setTimeout(() => document.querySelector(".toast")?.style.setProperty("position", "static"), 5000);

// An element with an id and data-refresh="SECONDS" is replaced by its like from a fresh copy of the page.
const idleLimit = 15 * 60 * 1000;
let lastUsed = Date.now();
let lastHTML;
for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => (lastUsed = Date.now()), { passive: true });

// What the reader has opened or closed stays so. The rest follows the server, which opens a step once it has failed.
const opened = new Map();
addEventListener("click", ({ target }) => {
  const details = target.closest("summary")?.parentElement;
  if (details) opened.set(details.id, !details.open);
});

function refreshLater() {
  const part = document.querySelector("[data-refresh]");
  if (part) setTimeout(() => refresh(part).finally(refreshLater), part.dataset.refresh * 1000);
}

const inUse = (part) => part.querySelector("dialog[open], [aria-busy]") || !getSelection().isCollapsed;

async function refresh(part) {
  if (document.hidden || Date.now() - lastUsed > idleLimit) return;
  const answer = await fetch(location.href, { headers: { "Bide-Fetch": "1" } }).catch(() => null);
  if (answer?.status === 401) location.reload();
  if (!answer?.ok) return;
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById(part.id);
  if (!fresh || fresh.outerHTML === lastHTML || inUse(part)) return;
  lastHTML = fresh.outerHTML;
  for (const details of fresh.querySelectorAll("details[id]")) details.open = opened.get(details.id) ?? details.open;
  const scrolled = new Map([...part.querySelectorAll(".code")].map((code) => [code.ariaLabel, code.scrollTop]));
  const stops = (root) => [...root.querySelectorAll("a, button, summary, [tabindex]")];
  const focused = document.activeElement;
  const likes = (root) => stops(root).filter((stop) => stop.tagName === focused.tagName && stop.href === focused.href && stop.name === focused.name);
  const place = likes(part).indexOf(focused);
  part.replaceWith(fresh);
  for (const code of fresh.querySelectorAll(".code")) code.scrollTop = scrolled.get(code.ariaLabel) ?? 0;
  likes(fresh)[place]?.focus({ preventScroll: true });
}

refreshLater();
