// Finding, sorting, and keeping the place. The page is complete without them.
const grid = /** @type {HTMLTableElement} */ (document.getElementById("grid"));
const findBox = /** @type {HTMLInputElement} */ (document.getElementById("find"));
const found = /** @type {HTMLOutputElement} */ (document.getElementById("found"));
const rows = [...grid.tBodies[0].rows];
const headings = [...grid.rows[0].cells];
const folds = [...document.querySelectorAll("details")];
const panes = [document.documentElement, ...document.querySelectorAll(".scroll")];
const STATUS = 2;
/** @type {Record<string, string>} Letters that Unicode does not take for another with an accent. */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
let order = { column: -1, direction: 1 };

/** @param {string} text */
function plain(text) {
  const letters = text.toLowerCase().normalize("NFD").replace(/[\p{M}'’]/gu, "");
  return letters.replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function filter() {
  const words = plain(findBox.value).split(/[\s,-]+/).filter(Boolean);
  for (const row of rows) {
    const text = plain(`${row.cells[0].textContent} ${row.cells[STATUS].textContent} ${row.dataset.names}`);
    row.hidden = !words.every((word) => text.includes(word));
    document.getElementById(row.id.replace("row-", "student-"))?.toggleAttribute("hidden", row.hidden);
  }
  found.value = words.length ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
}

function sort() {
  const { column, direction } = order;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  if (column < 0) return;
  headings[column].setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
  /** @param {HTMLTableRowElement} row */
  const text = (row) => row.cells[column].textContent ?? "";
  /** @param {HTMLTableRowElement} row */
  const mark = (row) => (text(row) === "–" ? -1 : parseFloat(text(row)));
  const isText = column === 0 || column === STATUS;
  const sorted = [...rows].sort((a, b) => direction * (isText ? text(a).localeCompare(text(b)) : mark(a) - mark(b)));
  grid.tBodies[0].append(...sorted);
}

/** Shows the student whom the address names, even if Find has hidden them. */
function reveal() {
  const named = document.getElementById(location.hash.slice(1));
  if (named?.hidden) {
    findBox.value = "";
    filter();
    named.scrollIntoView();
  }
  if (named instanceof HTMLDetailsElement) named.open = true;
}

/** Notes the place in this step of the browser's history, so that Back comes to it again. */
function keepPlace() {
  const open = folds.map((it) => it.open);
  const scrolled = panes.map((it) => [it.scrollLeft, it.scrollTop]);
  history.replaceState({ wanted: findBox.value, order, open, scrolled }, "");
}

function restorePlace() {
  /** @type { {wanted: string, order: typeof order, open: boolean[], scrolled: number[][]} | null } */
  const place = history.state;
  if (!place) return reveal();
  [findBox.value, order] = [place.wanted, place.order];
  filter();
  sort();
  if (place.open.length === folds.length) folds.forEach((it, at) => (it.open = place.open[at]));
  place.scrolled.forEach(([left, top], at) => panes[at]?.scrollTo(left, top));
}

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.title = "Sort by this column";
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    order = { column, direction: order.column === column ? -order.direction : 1 };
    sort();
  });
});
document.getElementById("tools")?.removeAttribute("hidden");
findBox.addEventListener("input", filter);
document.addEventListener("click", keepPlace);
addEventListener("popstate", restorePlace);
restorePlace();
