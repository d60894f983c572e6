
// The live view: it polls for the run to follow, and lays its trail over the graph of its version.

const idleLimit = 15 * 60 * 1000;
const busyInterval = 1000;
const quietInterval = 3000;

// watch is what the server needs to know, and the last that it sent.
let watch;
let pollTimer;
let lastUsed = Date.now();

const graphOf = (digest) => view().querySelector(`.graph[data-digest="${digest}"]`);

function follow(values) {
  watch = { after: watch?.after, ...values };
  lastUsed = Date.now();
  showWatch();
  pollIn(0);
}

function pollIn(delay) {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, delay);
}

async function poll() {
  const asked = watch;
  watch.stopped ||= Date.now() - lastUsed >= idleLimit;
  if (watch.stopped || document.hidden) return showWatch();
  const query = new URLSearchParams({ run: watch.run ?? "", after: watch.after, seen: watch.mark ?? "", pinned: watch.pinned ? "1" : "" });
  for (const graph of view().querySelectorAll(".graph")) query.append("drawn", graph.dataset.digest);
  const answer = await ask(`${byId("live").dataset.url}?${query}`).catch(() => null);
  const text = await answer?.text().catch(() => null);
  if (asked !== watch) return;
  watch.lost = troubleWith(answer, text);
  if (answer?.status === 200 && text) sight(parsed(text));
  if (answer?.status === 404) Object.assign(watch, { run: "", pinned: false, trail: null });
  showWatch();
  pollIn(watch.atWork ? busyInterval : quietInterval);
}

// troubleWith says why a poll failed, or nothing. The answer or its text is missing if the connection broke.
function troubleWith(answer, text) {
  if (answer?.ok && text !== null) return "";
  if (answer?.status < 500) return text;
  return "Bide cannot be reached; trying again.";
}

function sight(parts) {
  const sighting = parts.getElementById("sighting");
  const { run, mark, digest, version, atWork, ended } = sighting.dataset;
  const graph = parts.querySelector("#run-drawing svg");
  if (graph) {
    byId("run-drawing").replaceChildren(graph);
    applyZoom();
    makeTabStop(graph.querySelector(".node"));
  }
  // A run of another version takes the draft's place only for someone who asked for it, or is not editing.
  if (!watch.trail || run !== watch.run) watch.shown = watch.pinned || (run > watch.after && !isUnsaved() && !selected());
  Object.assign(watch, { run, mark, digest, version, atWork: atWork !== undefined, trail: parts.querySelector("#trail .trail"), fresh: true });
  if (ended !== undefined && watch.byHand) watch.pinned = false;
  byId("sighting").replaceWith(sighting);
}

function showWatch() {
  if (!byId("live")) return;
  const { trail, stopped, lost, digest } = watch;
  const graph = trail && graphOf(digest);
  const apart = Boolean(graph?.closest("#run-drawing"));
  const shown = apart && Boolean(watch.shown);
  const hidden = { watching: stopped, stopped: !stopped, lost: !lost, expecting: trail || stopped || lost, sighting: !trail, forget: !trail, switch: !apart, drawing: shown, "run-drawing": !shown };
  const swapped = byId("drawing").hidden !== shown;
  for (const [id, value] of Object.entries(hidden)) byId(id).hidden = Boolean(value);
  if (swapped) centre();
  // A screen reader would repeat a text that is set again.
  if (lost && byId("lost").textContent !== lost) byId("lost").textContent = lost;
  byId("switch").textContent = shown ? `Back to the ${isUnsaved() ? "draft" : "current version"}` : `Show it on version ${watch.version}`;
  for (const other of view().querySelectorAll(".trail")) if (other !== trail) other.replaceChildren();
  if (graph && !graph.contains(trail)) graph.querySelector(".trail").replaceWith(trail);
  // The graph that the trail lay on was edited, so the next answer must bring it again.
  if (trail && !graph) watch.mark = "";
  const front = graph && watch.fresh && [...trail.querySelectorAll(".running, .waiting, .suspended, .failed")].at(-1);
  if (front && (shown || (!apart && (!selected() || watch.pinned)))) reveal(front);
  watch.fresh = false;
}

function showRun(shown) {
  watch.shown = shown;
  showWatch();
}

document.addEventListener("begun", () => {
  const { run, after, pinned } = byId("live")?.dataset ?? {};
  const stopped = watch?.stopped;
  if (byId("live")) follow({ run, after, pinned: pinned !== undefined, stopped });
});

document.addEventListener("edited", () => watch && showRun(false));
document.addEventListener("visibilitychange", () => watch && !document.hidden && pollIn(0));
for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => (lastUsed = Date.now()), { passive: true });

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.id === "switch") showRun(!watch.shown);
  if (button?.id === "forget") follow({ after: watch.run > watch.after ? watch.run : watch.after, stopped: watch.stopped });
  if (button?.dataset.opens === "by-hand") byId("unsaved-run").hidden = !isUnsaved();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "start") return;
  event.preventDefault();
  const [button, refusal] = [form.querySelector(".primary"), form.querySelector("[data-refusal]")];
  button.disabled = true;
  const answer = await ask(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => null);
  const text = (await answer?.text()) ?? "Bide cannot be reached. The run may have started all the same: look under Runs.";
  button.disabled = false;
  Object.assign(refusal, { hidden: Boolean(answer?.ok), textContent: text });
  if (!answer?.ok) return;
  byId("by-hand").close();
  follow({ run: text, pinned: true, byHand: true });
}, true);
