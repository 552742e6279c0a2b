// The panel that shows the transitions behind a state, arrow, cell or handler.

const inspector = document.querySelector(".inspector");
const tablesOfPages = new Map();

// transitionsOf returns the rows of a page's table of transitions, in their first order.
function transitionsOf(page) {
  if (!tablesOfPages.has(page)) {
    tablesOfPages.set(page, all(".transitions tbody tr", page).map(row => {
      const [from, event, to, , handler] = [...row.cells].map(cell => cell.textContent);
      return { row, from, event, to, handler };
    }));
  }
  return tablesOfPages.get(page);
}

const rowsOf = element => (element.dataset.rows ? element.dataset.rows.split(" ").map(Number) : []);

function clearSelection() {
  inspector.hidden = true;
  for (const element of all(".selecting, .lit, .chosen")) element.classList.remove("selecting", "lit", "chosen");
}

function select(page, title, rows, { chosen, otherwise = "No transition." } = {}) {
  clearSelection();
  chosen?.classList.add("chosen", "lit");
  const wanted = new Set(rows);
  for (const figure of all("figure", page)) {
    figure.classList.toggle("selecting", rows.length > 0);
    for (const part of all("[data-rows]", figure)) {
      if (rowsOf(part).some(row => wanted.has(row))) part.classList.add("lit");
    }
  }
  const heading = inspector.querySelector("h2");
  heading.textContent = title + " ";
  if (rows.length > 0) heading.append(make("span", rows.length === 1 ? "1 transition" : `${rows.length} transitions`, "quiet small"));
  const body = inspector.querySelector(".scroll");
  body.replaceChildren(rows.length > 0 ? tableOf(page, rows) : make("p", otherwise));
  inspector.hidden = false;
  body.scrollTop = 0;
  if (chosen) uncover(chosen);
}

// uncover scrolls an element out from under the panel, as far as its top stays in sight.
function uncover(element) {
  const margin = 24;
  const { top, bottom } = element.getBoundingClientRect();
  const covered = bottom + 5 * margin - inspector.getBoundingClientRect().top;
  const room = top - margin - document.querySelector(".bar").offsetHeight;
  if (covered > 0 && room > 0) scrollBy(0, Math.min(covered, room));
}

// tableOf lists first the transitions that change the state.
function tableOf(page, rows) {
  const table = make("table");
  const head = table.createTHead().insertRow();
  head.append(...all(".transitions th", page).map(cell => make("th", cell.textContent)));
  const chosen = rows.map(row => transitionsOf(page)[row]);
  const staysPut = ({ from, to, handler }) => (from !== to ? 0 : handler ? 1 : 2);
  chosen.sort((a, b) => staysPut(a) - staysPut(b));
  const body = table.createTBody();
  for (const { row } of chosen) body.append(row.cloneNode(true));
  return table;
}

const namesByKind = new Map([
  ["state", transition => [transition.from, transition.to]],
  ["event", transition => [transition.event]],
  ["handler", transition => [transition.handler]],
]);

function selectName(page, kind, name, chosen) {
  const rows = transitionsOf(page).flatMap((transition, row) => (namesByKind.get(kind)(transition).includes(name) ? [row] : []));
  if (kind === "state") chosen ??= all("figure:not([hidden]) .node", page).find(node => node.dataset.title === name);
  select(page, name, rows, { chosen });
}

function selectCell(page, cell) {
  if (cell.scope) return selectName(page, cell.scope === "row" ? "state" : "event", cell.textContent, cell);
  const state = cell.parentElement.cells[0].textContent;
  const event = cell.closest("table").rows[0].cells[cell.cellIndex].textContent;
  const otherwise = cell.title ? `Likely missing: ${cell.title}` : "No transition is declared.";
  select(page, `${event} at ${state}`, rowsOf(cell), { chosen: cell, otherwise });
}

// The matrix is one stop for the Tab key; the arrow keys move inside it.
function setUpMatrix(page, matrix) {
  matrix.tBodies[0].rows[0].cells[1].tabIndex = 0;
  const moveTo = cell => {
    matrix.querySelector("[tabindex]").removeAttribute("tabindex");
    cell.tabIndex = 0;
    cell.focus();
  };
  onActivate(matrix, "th, tbody td", cell => {
    moveTo(cell);
    selectCell(page, cell);
  });
  matrix.addEventListener("keydown", event => {
    const step = arrowSteps[event.key];
    if (!step || hasModifier(event)) return;
    event.preventDefault();
    const next = matrix.rows[event.target.parentElement.rowIndex + step[1]]?.cells[event.target.cellIndex + step[0]];
    if (next) moveTo(next);
  });
}

function setUpSelection(page) {
  transitionsOf(page); // before the table can be sorted
  onActivate(page, "figure [data-rows]", part => select(page, part.dataset.title, rowsOf(part), { chosen: part }));
  onActivate(page, "figure [data-page]", part => { location.hash = part.dataset.page; });
  onActivate(page, "button.handler", button => selectName(page, "handler", button.textContent));
  for (const matrix of all(".matrix", page)) setUpMatrix(page, matrix);
}
