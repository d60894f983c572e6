
// The graph: its zoom, the selection, and moving about by mouse and keyboard.

const view = () => editor().querySelector(".view");
const shownGraph = () => view().querySelector(":scope > :not([hidden]) > svg");
const nodeAt = (path) => byId("drawing").querySelector(`.node[data-path="${path}"]`);
const currentNode = () => nodeAt(selected()) ?? nodeAt("trigger");

let zoom;
let scrolled;

function applyZoom() {
  for (const graph of view().querySelectorAll(".graph")) {
    graph.setAttribute("width", graph.viewBox.baseVal.width * zoom);
    graph.setAttribute("height", graph.viewBox.baseVal.height * zoom);
  }
}

// zoomTo keeps the point in the middle of the view where it is.
function zoomTo(wanted) {
  const frame = view().getBoundingClientRect();
  const [x, y] = [frame.x + frame.width / 2, frame.y + frame.height / 2];
  const before = shownGraph().getBoundingClientRect();
  zoom = Math.min(Math.max(wanted, 0.1), 2);
  applyZoom();
  const after = shownGraph().getBoundingClientRect();
  view().scrollBy(after.x + ((x - before.x) * after.width) / before.width - x, after.y + ((y - before.y) * after.height) / before.height - y);
}

const widthZoom = () => Math.min(1, view().clientWidth / shownGraph().viewBox.baseVal.width);
const centre = () => (view().scrollLeft = shownGraph().dataset.axis * zoom - view().clientWidth / 2);

// reveal scrolls the view alone, where scrollIntoView would move the page as well.
function reveal(element) {
  const box = element.getBoundingClientRect();
  const frame = view().getBoundingClientRect();
  const beyond = (start, end) => (box[start] < frame[start] || box[end] > frame[end] ? (box[start] + box[end] - frame[start] - frame[end]) / 2 : 0);
  view().scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}

// One node is in the order of Tab, and the arrow keys reach the others.
function makeTabStop(node) {
  for (const other of node.ownerSVGElement.querySelectorAll(".node[tabindex='0']")) other.tabIndex = -1;
  node.tabIndex = 0;
}

function markSelection() {
  view().querySelector("[aria-current]")?.removeAttribute("aria-current");
  nodeAt(selected())?.setAttribute("aria-current", "true");
  makeTabStop(currentNode());
  view().classList.toggle("connecting", selected().startsWith("loose."));
  view().classList.toggle("adding", byId("state").hasAttribute("data-connects"));
}

document.addEventListener("leaving", () => (scrolled = [view().scrollLeft, view().scrollTop]));

document.addEventListener("begun", () => {
  zoom ??= Math.max(widthZoom(), 0.7);
  applyZoom();
  markSelection();
  if (scrolled) return view().scrollTo(...scrolled);
  centre();
  reveal(currentNode());
});

document.addEventListener("drawn", ({ detail: { graph, moved } }) => {
  const old = byId("drawing").firstElementChild;
  view().classList.toggle("unreadable", !graph);
  const changed = graph && graph.dataset.digest !== old.dataset.digest;
  if (changed) {
    old.replaceWith(graph);
    applyZoom();
    view().scrollBy((graph.dataset.axis - old.dataset.axis) * zoom, 0);
  }
  if (changed || moved) announce("edited");
  markSelection();
  if (moved && nodeAt(selected())) reveal(nodeAt(selected()));
});

function openPalette(slot) {
  place = slot;
  byId("palette").showModal();
}

async function choose(path) {
  await send({ do: "select", at: path });
  // On a narrow screen the form lies below the graph.
  byId("panel").querySelector("header")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const factor = target.closest("[data-zoom]")?.dataset.zoom;
  if (factor === "fit") zoomTo(Math.min(widthZoom(), Math.max(view().clientHeight / shownGraph().viewBox.baseVal.height, 0.4)));
  else if (factor) zoomTo(zoom * factor);
  if (!target.closest("#drawing") || drag?.moved) return;
  const { path, selects, place: slot } = target.closest("[data-path], [data-selects], [data-place]")?.dataset ?? {};
  if (path ?? selects) choose(path ?? selects);
  else if (slot && selected().startsWith("loose.")) send({ do: "move", at: slot });
  else if (slot) openPalette(slot);
});

document.addEventListener("keydown", async (event) => {
  const node = event.target.closest?.(".node");
  if (!node) return;
  const nodes = [...node.ownerSVGElement.querySelectorAll(".node")];
  const index = nodes.indexOf(node);
  const next = { ArrowUp: index - 1, ArrowLeft: index - 1, ArrowDown: index + 1, ArrowRight: index + 1, Home: 0, End: nodes.length - 1 }[event.key];
  const action = event.altKey ? { ArrowUp: "up", ArrowDown: "down" }[event.key] : { Delete: "remove", Enter: "select", " ": "select" }[event.key];
  if (action && node.closest("#drawing") && (action === "select" || !isReadOnly())) {
    event.preventDefault();
    // While a move is under way the node's path is out of date, and the step is selected already.
    if (action === "select" || !editor().ariaBusy) send({ do: "select", at: node.dataset.path });
    await (action === "select" ? queue : send({ do: action }));
    if (action === "select") byId("panel").querySelector("h2")?.focus();
  } else if (!event.altKey && nodes[next]) {
    event.preventDefault();
    makeTabStop(nodes[next]);
    nodes[next].focus();
  }
});

document.addEventListener("keydown", ({ key, target }) => key === "Escape" && target.closest?.("#panel") && currentNode().focus());

// With a mouse, a step is dragged to a slot, and the background is dragged to pan. A finger scrolls.
let drag;

document.addEventListener("pointerdown", ({ target, pointerType, button, clientX: x, clientY: y }) => {
  drag = undefined;
  if (pointerType !== "mouse" || button !== 0 || !target.closest(".view > *")) return;
  const node = isReadOnly() ? null : target.closest("#drawing .node:not(.trigger)");
  drag = { node, x, y, left: view().scrollLeft, top: view().scrollTop, home: node?.getAttribute("transform"), down: true };
});

document.addEventListener("pointermove", ({ clientX, clientY }) => {
  if (!drag?.down) return;
  const [x, y] = [clientX - drag.x, clientY - drag.y];
  drag.moved ||= Math.hypot(x, y) > 5;
  if (!drag.moved) return;
  if (!drag.node) return view().scrollTo(drag.left - x, drag.top - y);
  const frame = view().getBoundingClientRect();
  const push = (at, start, end) => 12 * ((at > end - 30) - (at < start + 30));
  view().scrollBy(push(clientX, frame.left, frame.right), push(clientY, frame.top, frame.bottom));
  view().classList.add("dragging");
  drag.node.classList.add("lifted");
  drag.node.setAttribute("transform", `${drag.home} translate(${(x + view().scrollLeft - drag.left) / zoom} ${(y + view().scrollTop - drag.top) / zoom})`);
});

document.addEventListener("pointerup", ({ target }) => {
  if (!drag?.down) return;
  drag.down = false;
  // The click that follows must still see that this was a drag.
  setTimeout(() => {
    if (!drag?.down) drag = undefined;
  });
  if (!drag.node || !drag.moved) return;
  const slot = target.closest?.("[data-place]")?.dataset.place;
  view().classList.remove("dragging");
  drag.node.classList.remove("lifted");
  drag.node.setAttribute("transform", drag.home);
  if (slot) send({ do: "move", step: drag.node.dataset.path, at: slot });
});

document.addEventListener("wheel", (event) => {
  if (!event.ctrlKey || !event.target.closest(".view")) return;
  event.preventDefault();
  zoomTo(zoom * Math.exp(-event.deltaY / 400));
}, { passive: false });
