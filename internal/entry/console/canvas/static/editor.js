// The canvas's scripts are joined into one module. This part sends the draft with each change, and puts in what comes back.
// The draft is only ever text here: the server alone reads YAML and JSON.

const byId = (id) => document.getElementById(id);
const editor = () => byId("editor");
const held = (name) => editor().elements[name];
const selected = () => held("selected").value;
const isReadOnly = () => byId("source").readOnly;
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const ask = (url, options) => fetch(url, { ...options, headers: { "Bide-Fetch": "1" } });
const announce = (type, detail) => document.dispatchEvent(new CustomEvent(type, { detail }));
const isUnsaved = () => typed !== null || pending > 0 || byId("state").hasAttribute("data-unsaved") || rejected;

let queue = Promise.resolve();
let pending = 0;
// typed is the control whose text the server has not seen yet.
let typed = null;
let typingTimer;
let rejected = false;
// Each entry is a draft to go back to. Typing on in one control makes no further one.
let undoable = [];
let lastTyped;
let settled;

const snapshot = () => ({ source: byId("source").value, loose: held("loose").value, selected: selected() });

// Requests go one at a time, since each builds on the answer to the one before.
function send(values = {}, control = null) {
  clearTimeout(typingTimer);
  typed = null;
  const changes = values.do !== "select" && !isReadOnly();
  if (changes) pending++;
  editor().ariaBusy = "true";
  const turn = queue
    .then(() => exchange(values, control))
    .catch(() => fail("Bide cannot be reached. Your draft is still here; try again."))
    .finally(() => {
      if (changes) pending--;
      if (turn === queue) editor().ariaBusy = null;
    });
  queue = turn;
  return turn;
}

function fail(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: false });
  if (!isReadOnly()) byId("state").toggleAttribute("data-unsaved", true);
}

async function exchange({ undo, ...values }, control) {
  if (undo) restore();
  const saving = values.do === "save";
  if (saving) delete values.do;
  const sent = new URLSearchParams(new FormData(editor()));
  for (const [name, value] of Object.entries(values)) sent.set(name, value);
  const answer = await ask(editor().getAttribute("action") + (saving ? "/save" : ""), { method: "POST", body: sent });
  const text = await answer.text();
  if (answer.status === 401) return fail("You are signed out. Sign in again in another tab, and then go on here: your draft is still here.");
  if (!answer.headers.get("Content-Type")?.startsWith("text/html")) return fail(text);
  byId("trouble").hidden = true;
  if (answer.status === 201) return showSaved(parsed(text).getElementById("alert"), answer.headers.get("Location"), sent);
  showParts(parsed(text), sent, control);
  const now = snapshot();
  const changed = now.source !== settled.source || now.loose !== settled.loose;
  const typedOn = control && control.id === lastTyped;
  if (changed && !undo && !typedOn) undoable.push(settled);
  settled = now;
  lastTyped = control?.id;
  if (byId("undo")) byId("undo").disabled = undoable.length === 0;
  if (saving) byId("alert").focus();
}

function restore() {
  const draft = undoable.pop();
  if (!draft) return;
  for (const [name, value] of Object.entries(draft)) held(name).value = value;
  held("drawn").value = "";
}

const lines = (text) => text?.replaceAll("\r\n", "\n");
const isAsSent = (control, sent) => control.value === lines(sent.get(control.name));

function showParts(fresh, sent, control) {
  const before = selected();
  const focused = document.activeElement;
  for (const id of ["state", "alert", "marks", "problems"]) byId(id).replaceWith(fresh.getElementById(id));
  const source = fresh.getElementById("source").value;
  if (isAsSent(byId("source"), sent) && source !== byId("source").value) byId("source").value = source;
  const panel = fresh.getElementById("panel");
  rejected = panel.hasAttribute("data-rejected");
  if (control?.name.startsWith("field.") && before === selected()) updateFields(panel, sent);
  else replacePanel(panel, before === selected());
  announce("drawn", { graph: fresh.querySelector("#drawing svg"), moved: before !== selected(), control });
  if (focused.isConnected) return;
  const inPanel = focused.closest(".graph") ? null : byId("panel").querySelector("h2");
  (byId(focused.id) ?? inPanel ?? currentNode()).focus();
}

// While someone types in the form, its controls stay and only learn what has changed.
function updateFields(panel, sent) {
  for (const flaws of panel.querySelectorAll(".flaws")) byId(flaws.id)?.replaceWith(flaws);
  for (const fresh of panel.querySelectorAll("[name^='field.']")) {
    const control = byId(fresh.id);
    if (!control) continue;
    control.ariaInvalid = fresh.ariaInvalid;
    if (control !== document.activeElement && isAsSent(control, sent) && control.tagName === fresh.tagName) control.value = fresh.value;
  }
}

function replacePanel(panel, sameStep) {
  const scrolled = byId("panel").scrollTop;
  const open = byId("more")?.open;
  byId("panel").replaceWith(panel);
  if (!sameStep) return;
  if (open && byId("more")) byId("more").open = true;
  panel.scrollTop = scrolled;
}

async function showSaved(notice, url, sent) {
  const answer = await ask(url).catch(() => null);
  if (!answer?.ok) return fail("The draft is saved, but its page did not come. Refresh this one.");
  const page = parsed(await answer.text());
  const later = byId("source").value;
  const typedMeanwhile = !isAsSent(byId("source"), sent);
  announce("leaving");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
  byId("alert").replaceWith(notice);
  history.replaceState(null, "", url.split("?")[0]);
  begin();
  notice.focus();
  if (!typedMeanwhile) return;
  byId("source").value = later;
  send({}, byId("source"));
}

function begin() {
  undoable = [];
  settled = snapshot();
  lastTyped = undefined;
  rejected = false;
  announce("begun");
}

function sendTyped() {
  if (typed) send(typed.id === "source" ? { line: caretLine() } : {}, typed);
}

document.addEventListener("input", ({ target }) => {
  if (target.form !== editor() || !target.name) return;
  if (target.id === "variant") return void send({ do: "vary" });
  typed = target;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(sendTyped, 400);
});
document.addEventListener("change", sendTyped);
document.addEventListener("submit", (event) => {
  if (event.target !== editor()) return;
  event.preventDefault();
  sendTyped();
}, true);

// place is where the step goes that the palette is open for. Without one it goes after the selected step.
let place = "";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.opens === "palette") place = "";
  if (button?.id === "undo") send({ undo: true });
  if (!button?.dataset.do) return;
  const { atFrom, ...values } = button.dataset;
  if (atFrom) values.at = byId(atFrom).value;
  // The choice to replace a newer version holds for the questions that may follow.
  if (values.base) held("base").value = values.base;
  if (values.do !== "add") return void send(values);
  byId("palette").close();
  await send({ ...values, at: place });
  (byId("panel").querySelector("[aria-invalid=true]") ?? byId("panel").querySelector("input"))?.focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || isReadOnly()) return;
  event.preventDefault();
  send({ do: "save" });
});

addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

// The other parts of this module listen for it, so they must have run.
queueMicrotask(begin);
