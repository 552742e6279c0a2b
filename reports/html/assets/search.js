// Search over the machines, their states, events and handlers, and the findings.

const searchBox = document.getElementById("search");
const results = document.getElementById("results");
let searchIndex;

function buildIndex() {
  const index = [];
  for (const page of all(".page:not(#summary)")) {
    const machine = page.querySelector("h1 a").textContent;
    index.push({ name: machine, kind: "machine", machine: "", also: page.querySelector(".where").textContent, hash: page.id });
    for (const [kind, namesOf] of namesByKind) {
      for (const name of new Set(transitionsOf(page).flatMap(namesOf))) {
        if (name) index.push({ name, kind, machine, also: machine, hash: `${page.id}/${kind}/${encodeURIComponent(name)}` });
      }
    }
  }
  all("#summary .finding").forEach((finding, number) => {
    const also = all("h3, .place", finding).map(part => part.textContent).join(" ");
    index.push({ name: finding.querySelector("p").textContent, kind: "finding", machine: "", also, hash: `summary/finding/${number}` });
  });
  return index;
}

// find returns what holds every word of the query, and one of them in its own name; the closest first.
function find(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const distance = entry => {
    const name = entry.name.toLowerCase();
    if (words.includes(name)) return 0;
    if (!words.some(word => name.includes(word))) return entry.machine ? Infinity : 3;
    return { machine: 1, finding: 3 }[entry.kind] ?? 2;
  };
  return (searchIndex ??= buildIndex())
    .filter(entry => words.every(word => `${entry.name} ${entry.also}`.toLowerCase().includes(word)) && distance(entry) < Infinity)
    .sort((a, b) => distance(a) - distance(b));
}

function openResults(open) {
  results.hidden = !open;
  searchBox.setAttribute("aria-expanded", open);
}

function showResults() {
  const most = 60;
  const query = searchBox.value.trim();
  openResults(query !== "");
  if (!query) return;
  const found = find(query);
  results.replaceChildren(...found.slice(0, most).map((entry, number) => {
    const link = Object.assign(make("a"), { href: `#${entry.hash}`, id: `result:${number}`, tabIndex: -1 });
    link.setAttribute("role", "option");
    link.append(make("b", entry.name), make("span", entry.machine ? `${entry.kind} of ${entry.machine}` : entry.kind, "quiet"));
    return link;
  }));
  if (found.length === 0) results.append(make("p", "Nothing matches.", "quiet"));
  if (found.length > most) results.append(make("p", `${found.length - most} more; add a word, such as the machine's name.`, "quiet"));
  stepResults(1);
}

function stepResults(step) {
  const links = all("a", results);
  const current = links.findIndex(link => link.getAttribute("aria-selected") === "true");
  const next = links.at((current + step) % links.length);
  for (const link of links) link.setAttribute("aria-selected", link === next);
  searchBox.setAttribute("aria-activedescendant", next?.id ?? "");
  next?.scrollIntoView({ block: "nearest" });
}

function setUpSearch() {
  searchBox.addEventListener("input", showResults);
  searchBox.addEventListener("focus", showResults);
  searchBox.addEventListener("blur", () => openResults(false));
  searchBox.addEventListener("keydown", event => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") stepResults(arrowSteps[event.key][1]);
    else if (event.key === "Enter" && !results.hidden) results.querySelector('[aria-selected="true"]')?.click();
    else if (event.key === "Escape") searchBox.blur();
    else return;
    event.preventDefault();
  });
  results.addEventListener("mousedown", event => event.preventDefault()); // or the list would close before the click
  results.addEventListener("click", event => {
    const link = event.target.closest("a");
    if (!link) return;
    searchBox.blur();
    if (link.hash === location.hash) route();
  });
}
