// The marking page. The server works everything out: this sends each change, and shows the answer.

/** @typedef {Record<string, string>} Fields */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((it) => (it instanceof type ? [it] : []));
}

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
function field(form, name) {
  return /** @type {HTMLInputElement | null} */ (form.elements.namedItem(name));
}

const commentForm = /** @type {HTMLFormElement} */ (element("comment"));
const LINES = "[id^=file] [data-n]";
/** @type {HTMLElement | undefined} The line that comments go on. */
let line;
/** Changes are sent one after another, as each builds on the answer to the last. */
let sending = Promise.resolve(true);
let unconfirmed = 0;

// Lines

/** @param {HTMLElement | undefined} chosen */
function choose(chosen) {
  line?.classList.remove("chosen");
  line = chosen;
  if (line) {
    line.classList.add("chosen");
    line.tabIndex = -1;
    line.focus();
  }
  showTarget();
}

function showTarget() {
  const target = document.getElementById("target");
  if (target) target.textContent = line ? `line ${line.dataset.n}` : "the work as a whole";
}

/** @returns {Fields} */
function placeOfLine() {
  return { file: line?.closest("section")?.id.replace("file", "") ?? "", line: line?.dataset.n ?? "" };
}

/** @param {Fields} place */
function lineAt(place) {
  return all(`#file${place.file || 0} [data-n="${place.line}"]`, HTMLElement)[0];
}

/**
 * Goes to the next line or the one before, among those that `selector` finds.
 * @param {1 | -1} step
 * @param {string} selector
 */
function move(step, selector) {
  const lines = all(selector, HTMLElement).filter((it) => it.checkVisibility());
  if (step < 0) lines.reverse();
  const way = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  /** @param {HTMLElement} it */
  const isBeyond = (it) => (line ? line.compareDocumentPosition(it) & way : step < 0 || it.getBoundingClientRect().top > 0);
  choose(lines.find(isBeyond) ?? line);
}

// What has been typed and not saved yet outlasts a reload.

/** @param {HTMLFormElement} form */
function draftKey(form) {
  return `${location.pathname} ${form.id}`;
}

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  return /** @type {Fields} */ (Object.fromEntries(new FormData(form)));
}

/**
 * @param {HTMLFormElement} form
 * @param {Fields} fields
 */
function fill(form, fields) {
  for (const [name, value] of Object.entries(fields)) {
    const input = field(form, name);
    const isMissing = input instanceof HTMLSelectElement && ![...input.options].some((it) => it.value === value);
    if (input && input.type !== "checkbox" && !isMissing) input.value = value;
  }
}

function restoreDrafts() {
  for (const form of all("form[id]", HTMLFormElement)) {
    const draft = sessionStorage.getItem(draftKey(form));
    if (!draft || (form === commentForm && !form.hidden)) continue;
    /** @type {Fields} */
    const fields = JSON.parse(draft);
    if (form === commentForm) {
      choose(lineAt(fields));
      openComment(fields, fields.share !== undefined);
    } else {
      fill(form, fields);
    }
  }
  showAmount();
}

function showAmount() {
  const form = /** @type {HTMLFormElement} */ (element("adjustment"));
  const amount = /** @type {HTMLInputElement} */ (field(form, "amount"));
  amount.disabled = field(form, "how")?.value === "accept";
  amount.required = !amount.disabled;
}

// The form for a comment

/**
 * @param {Fields} fields Those of the comment that is to be changed, if any.
 * @param {boolean} isShared
 */
function openComment(fields = {}, isShared = true) {
  const isNew = !fields.index && !fields.shared;
  // A comment that is half written moves along to another line.
  if (commentForm.hidden || !isNew || fieldsOf(commentForm).index || fieldsOf(commentForm).shared) {
    commentForm.reset();
    fill(commentForm, { index: "", shared: "", replaces_wording: "", ...fields });
    /** @type {HTMLInputElement} */ (field(commentForm, "share")).checked = isShared;
  }
  element("sharing").hidden = !isNew;
  element("rewording").hidden = !fields.shared;
  const folded = line?.closest("details");
  if (folded) folded.open = true;
  (line && isNew ? line : all(".summary", HTMLElement)[0]).after(commentForm);
  commentForm.hidden = false;
  field(commentForm, "text")?.focus();
  commentForm.scrollIntoView({ block: "nearest" });
}

function closeComment() {
  sessionStorage.removeItem(draftKey(commentForm));
  const hadFocus = commentForm.contains(document.activeElement);
  commentForm.hidden = true;
  if (hadFocus) (line ?? document.getElementById("write"))?.focus();
}

// Saving

/**
 * @param {string} words
 * @param {boolean} isBad
 */
function say(words, isBad) {
  Object.assign(element("status"), { textContent: words, className: isBad ? "bad" : "" });
}

/** Takes the marks, the desk and the comments from the page as it is now, and leaves the rest as it is. */
async function refresh() {
  const answer = await fetch(location.pathname);
  if (!answer.ok) throw new Error(await answer.text());
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (page.getElementById("desk")?.dataset.work !== element("desk").dataset.work) return location.reload();
  const focused = document.activeElement;
  const wasInDesk = element("desk").contains(focused);
  const { scrollTop } = element("desk");
  const opened = all("#desk #history[open]", HTMLElement).map((it) => it.id);
  for (const selector of [".summary", "#desk", "#waiting", "nav .entries"]) {
    all(selector, HTMLElement)[0].replaceWith(/** @type {Element} */ (page.querySelector(selector)));
  }
  all(".listing :is(aside.comment, aside.hold)", HTMLElement).forEach((it) => it.remove());
  for (const notes of [...page.querySelectorAll(".listing :is(aside.comment, aside.hold)")].reverse()) {
    let above = notes.previousElementSibling;
    while (above && !above.matches("[data-n]")) above = above.previousElementSibling;
    const section = notes.closest("section")?.id;
    const own = all(`#${section} [data-n="${above?.getAttribute("data-n")}"]`, HTMLElement)[0];
    if (own) own.after(notes);
    else all(`#${section} .listing`, HTMLElement)[0].prepend(notes);
  }
  opened.forEach((id) => element(id).setAttribute("open", ""));
  element("desk").scrollTop = scrollTop;
  restoreDrafts();
  showTarget();
  if (wasInDesk) {
    const same = field(/** @type {HTMLFormElement} */ (element("adjustment")), focused?.getAttribute("name") ?? "");
    const again = document.getElementById(focused?.id ?? "") ?? (focused instanceof HTMLButtonElement ? null : same);
    (again?.checkVisibility() ? again : all("#settle summary", HTMLElement)[0]).focus({ preventScroll: true });
  }
}

/**
 * Resolves to whether the change was saved.
 * @param {HTMLFormElement} form
 * @param {Fields} fields
 */
async function send(form, fields) {
  let isSaved = false;
  try {
    const body = JSON.stringify({ ...element("desk").dataset, ...fields });
    const answer = await fetch("../save", { method: "POST", body });
    isSaved = answer.ok;
    const words = await answer.text();
    if (isSaved) sessionStorage.removeItem(draftKey(form));
    if (isSaved && form === commentForm) closeComment();
    await refresh();
    say(isSaved ? `Saved. ${words}` : `Not saved. ${words}`, !isSaved);
  } catch {
    const what = isSaved ? "Saved, but" : "Not saved:";
    say(`${what} patience mark does not answer. Start it again, and use its new address.`, true);
  }
  return isSaved;
}

/**
 * @param {HTMLFormElement} form
 * @param {Fields} fields
 */
function save(form, fields) {
  const wasIdle = unconfirmed++ === 0;
  say("Saving…", false);
  // "Done" must not follow a mark that was refused.
  sending = sending
    .then((wasSaved) => (wasSaved || wasIdle) && send(form, fields))
    .finally(() => unconfirmed--);
  return sending;
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const pressed = event.submitter?.getAttribute("value");
  /** @type {Fields} */
  const fields = { ...placeOfLine(), ...fieldsOf(form), ...(pressed && { action: pressed }) };
  // A mark is saved when it changes.
  if (fields.action === "type") return element("done").focus();
  if (fields.action === "done" && !commentForm.hidden && field(commentForm, "text")?.value) {
    field(commentForm, "text")?.focus();
    return say("Save or cancel this comment first.", true);
  }
  if (form === commentForm && unconfirmed > 0) return;
  if ((await save(form, fields)) && fields.action === "done") element("next").click();
});

document.addEventListener("change", ({ target }) => {
  const form = target instanceof HTMLInputElement ? target.form : null;
  if (form?.matches(".criterion")) save(form, fieldsOf(form));
});

document.addEventListener("input", ({ target }) => {
  const form = target instanceof HTMLElement ? target.closest("form") : null;
  if (form?.id) sessionStorage.setItem(draftKey(form), JSON.stringify({ ...placeOfLine(), ...fieldsOf(form) }));
  showAmount();
});

document.addEventListener("click", async (event) => {
  if (!(event.target instanceof Element)) return;
  const clicked = event.target.closest(`${LINES}, button[type=button], a[href]`);
  if (clicked instanceof HTMLAnchorElement) {
    if (unconfirmed === 0) return;
    event.preventDefault();
    if (await sending) location.assign(clicked.href);
  } else if (clicked instanceof HTMLButtonElement) {
    const { replaces = "", ...fields } = /** @type {Fields} */ (clicked.dataset);
    if (clicked.id === "cancel") closeComment();
    else openComment({ ...fields, replaces_wording: replaces });
  } else if (clicked instanceof HTMLElement && getSelection()?.isCollapsed && document.getElementById("write")) {
    choose(clicked);
    openComment();
  }
});

/** @type {Record<string, () => void>} */
const KEYS = {
  j: () => move(1, LINES),
  k: () => move(-1, LINES),
  "]": () => move(1, `${LINES}:has(+ aside)`),
  "[": () => move(-1, `${LINES}:has(+ aside)`),
  c: () => document.getElementById("write")?.click(),
  d: () => document.getElementById("done")?.click(),
  m: () => document.getElementById("mark-1")?.focus(),
  n: () => element("next").click(),
  u: () => sending.then(() => all("[data-own]", HTMLElement)[0]?.click()),
  s: () => {
    element("settle").setAttribute("open", "");
    all("#adjustment [name=how]", HTMLElement)[0].focus();
  },
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!(target instanceof HTMLElement) || event.isComposing) return;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (key === "Escape") {
    if (commentForm.contains(target)) closeComment();
    else if (isTyping && line) line.focus();
    else if (isTyping) target.blur();
    else choose(undefined);
  } else if (key === "Enter" && target.matches("textarea") && !event.shiftKey) {
    commentForm.requestSubmit(all("#comment .main", HTMLElement)[0]);
  } else if (isTyping || event.metaKey || event.ctrlKey !== event.altKey) {
    // Ctrl with Alt is how many keyboards type a bracket.
    return;
  } else if (key === "Enter" && target === line) {
    KEYS.c();
  } else {
    const shared = all("[data-key]", HTMLElement).find((it) => it.dataset.key === key);
    if (shared) shared.click();
    else if (Object.hasOwn(KEYS, key)) KEYS[key]();
    else return;
  }
  event.preventDefault();
});

addEventListener("beforeunload", (event) => unconfirmed > 0 && event.preventDefault());
// Back must not show a page from before a change.
addEventListener("pageshow", (event) => event.persisted && refresh());
restoreDrafts();
