// One page shows at a time. The fragment names it, and may go on to a selection: #JobImpl/state/RUNNING.

const pages = all(".page");
const readyPages = new Set();

function setUpPage(page) {
  if (readyPages.has(page)) return;
  readyPages.add(page);
  setUpSelection(page);
  all(".figures", page).forEach(setUpFigures);
  all("table.sortable", page).forEach(setUpSorting);
  page.querySelector(".contents")?.append(...all("h2", page).map(heading => {
    const button = make("button", heading.textContent);
    button.addEventListener("click", () => {
      heading.tabIndex = -1;
      heading.focus();
      heading.scrollIntoView();
    });
    return button;
  }));
}

function decoded(text = "") {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function route() {
  const [id, kind, name] = location.hash.slice(1).split("/");
  const page = pages.find(candidate => candidate.id === id) ?? pages[0];
  setUpPage(page);
  clearSelection();
  for (const other of pages) other.classList.toggle("current", other === page);
  for (const link of all(".machines a")) {
    if (link.hash !== `#${page.id}`) {
      link.removeAttribute("aria-current");
      continue;
    }
    link.setAttribute("aria-current", "page");
    link.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  if (id) page.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (namesByKind.has(kind)) selectName(page, kind, decoded(name));
  else if (kind === "finding") all(".finding", page)[Number(name)]?.scrollIntoView();
}

function turnPage(step) {
  const current = pages.findIndex(page => page.classList.contains("current"));
  location.hash = pages.at((current + step) % pages.length).id;
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
}

const shortcuts = new Map([
  ["/", () => { searchBox.focus(); searchBox.select(); }],
  ["[", () => turnPage(-1)],
  ["]", () => turnPage(1)],
  ["Escape", clearSelection],
]);

document.documentElement.classList.add("js");
addEventListener("DOMContentLoaded", () => {
  setUpSearch();
  document.querySelector(".theme").addEventListener("click", switchTheme);
  inspector.querySelector("header button").addEventListener("click", clearSelection);
  addEventListener("keydown", event => {
    // Some keyboards need AltGr, which counts as Ctrl and Alt, for the brackets.
    if (event.target === searchBox || event.metaKey || (event.ctrlKey && !event.altKey) || !shortcuts.has(event.key)) return;
    event.preventDefault();
    shortcuts.get(event.key)();
  });
  addEventListener("hashchange", route);
  addEventListener("beforeprint", () => pages.forEach(setUpPage));
  route();
});
