// Sorting by a click on a column's heading.

const collator = new Intl.Collator("en", { numeric: true });

function setUpSorting(table) {
  for (const heading of all("thead th", table)) {
    const button = make("button", heading.textContent);
    heading.replaceChildren(button);
    button.addEventListener("click", () => sortBy(table, heading));
  }
}

// sortBy puts the largest number first, or the first name; a second click turns the order.
function sortBy(table, heading) {
  const numeric = heading.classList.contains("n");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of all("thead th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const body = table.tBodies[0];
  const keyed = [...body.rows].map(row => {
    const cell = row.cells[heading.cellIndex];
    const text = (cell.querySelector(".handler") ?? cell).textContent;
    return { row, key: numeric ? text.replace(/\D/g, "") : text };
  });
  keyed.sort((a, b) => collator.compare(a.key, b.key) * (descending ? -1 : 1));
  for (const { row } of keyed) body.append(row);
}
