
// The YAML beside the graph: its line numbers, and the marks behind its lines.

const lineHeight = () => parseFloat(getComputedStyle(byId("source")).lineHeight);
const caretLine = () => byId("source").value.slice(0, byId("source").selectionStart).split("\n").length;

function numberLines() {
  const count = byId("source").value.split("\n").length;
  if (byId("gutter").dataset.count === String(count)) return;
  byId("gutter").dataset.count = count;
  byId("gutter").textContent = Array.from({ length: count }, (_, index) => index + 1).join("\n");
}

function followScroll() {
  byId("gutter").style.translate = byId("marks").style.translate = `0 ${-byId("source").scrollTop}px`;
}

function scrollToLines(first, last) {
  const source = byId("source");
  const [top, bottom] = [(first - 1) * lineHeight(), (last + 1) * lineHeight()];
  if (top < source.scrollTop || bottom > source.scrollTop + source.clientHeight) source.scrollTop = top - lineHeight();
}

function placeMarks(event) {
  numberLines();
  const height = lineHeight();
  for (const { style, dataset } of byId("marks").children) {
    style.top = `${(dataset.first - 1) * height}px`;
    style.height = `${(dataset.last - dataset.first + 1) * height}px`;
  }
  const chosen = byId("marks").querySelector(".chosen")?.dataset;
  if (chosen && document.activeElement !== byId("source") && event.detail?.control?.id !== "source") scrollToLines(+chosen.first, +chosen.last);
  followScroll();
}

function goToLine(line) {
  const source = byId("source");
  const start = source.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start);
  scrollToLines(line, line);
}

document.addEventListener("begun", placeMarks);
document.addEventListener("drawn", placeMarks);
document.addEventListener("scroll", ({ target }) => target.id === "source" && followScroll(), true);
document.addEventListener("input", ({ target }) => target.id === "source" && numberLines());

document.addEventListener("click", async ({ target }) => {
  if (target.id === "source" && selected()) send({ line: caretLine() }, target);
  const problem = target.closest("[data-goes]")?.dataset;
  if (problem?.step) await send({ do: "select", at: problem.step });
  const field = problem?.step && byId("panel").querySelector("[aria-invalid=true]");
  if (field) field.focus();
  else if (problem?.goes > 0) goToLine(+problem.goes);
});

// A new line is indented like the one before. Tab is left alone, so that it leads out of the text.
document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || event.isComposing || target.id !== "source" || target.readOnly) return;
  const before = target.value.slice(0, target.selectionStart);
  const indent = before.slice(before.lastIndexOf("\n") + 1).match(/^[ -]*/)[0].length;
  event.preventDefault();
  // Unlike setRangeText, this can be undone with the keyboard.
  document.execCommand("insertText", false, "\n" + " ".repeat(indent));
});
