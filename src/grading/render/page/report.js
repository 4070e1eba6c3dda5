// Finding and sorting. The page is complete without them.
const grid = document.getElementById("grid");
const rows = [...grid.tBodies[0].rows];
const headings = [...grid.tHead.rows[0].cells];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const failuresOf = (link) => document.getElementById(link.hash.slice(1));

document.getElementById("tools").hidden = false;
document.getElementById("find").addEventListener("input", (event) => {
  const wanted = plain(event.target.value.trim());
  for (const row of rows) {
    row.hidden = !plain(row.cells[0].textContent + " " + row.cells[1].textContent).includes(wanted);
    failuresOf(row.querySelector("a")).hidden = row.hidden;
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("found").value = wanted ? `${shown} of ${rows.length}` : "";
});

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.title = "Sort by this column";
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
    const text = (row) => row.cells[column].textContent;
    const mark = (row) => (text(row) === "–" ? -1 : parseFloat(text(row)));
    const compare = (a, b) => (column < 2 ? text(a).localeCompare(text(b)) : mark(a) - mark(b));
    const sorted = [...rows].sort((a, b) => direction * compare(a, b));
    grid.tBodies[0].append(...sorted);
  });
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#student-']");
  if (link) Object.assign(failuresOf(link), { hidden: false, open: true });
});
