// What belongs to this tab alone: the selection, the filter, the order, the scroll and words not yet sent.
const root = element.querySelector(".gate-root");
const all = (selector, within = root) => [...within.querySelectorAll(selector)];
const one = (selector) => root.querySelector(selector);
const rowOf = (id) => one(`[data-item="${CSS.escape(id)}"]`);
const detailOf = (id) => one(`[data-detail="${CSS.escape(id)}"]`);
const shownRows = () => all("[data-item]:not([hidden])");
const isTicked = (row) => row.querySelector("[data-tick]")?.checked;
const typedIn = () => all("textarea, form input").filter((field) => field.value !== field.defaultValue);
const freshView = () => ({ selected: "", tab: "slides", sort: "", descending: false });
let view = freshView();

function select(row, focus = false) {
  const changed = (row?.dataset.item ?? "") !== view.selected;
  for (const old of all("[data-item][aria-current]")) {
    old.removeAttribute("aria-current");
    old.querySelector("[data-stop]").tabIndex = -1;
    detailOf(old.dataset.item).hidden = true;
  }
  view.selected = row?.dataset.item ?? "";
  if (!row) return;
  const stop = row.querySelector("[data-stop]");
  const detail = detailOf(view.selected);
  row.setAttribute("aria-current", "true");
  stop.tabIndex = 0;
  detail.hidden = false;
  // A picture is fetched, and a page drawn, only when it is looked at.
  for (const picture of all("img:not([src])", detail)) picture.src = picture.dataset.src;
  if (changed) detail.parentElement.scrollTop = 0;
  if (focus) {
    stop.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
}

function filter() {
  const words = (one("#gate-filter")?.value ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const onlyTicked = one("#gate-only")?.checked;
  const details = new Map(all("[data-detail]").map((detail) => [detail.dataset.detail, detail]));
  for (const row of all("[data-item]")) {
    const text = words.length ? (row.textContent + details.get(row.dataset.item).textContent).toLowerCase() : "";
    row.hidden = Boolean(onlyTicked && !isTicked(row)) || !words.every((word) => text.includes(word));
  }
  for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-item]:not([hidden])");
  const rows = shownRows();
  for (const note of all("[data-empty]")) note.hidden = rows.length > 0;
  select(rows.find((row) => row.dataset.item === view.selected) ?? rows[0]);
}

function arrange(compare) {
  one("#gate-list tbody")?.append(...all("tbody [data-item]").sort(compare));
  for (const head of all("[data-sort]")) {
    const order = head.dataset.sort !== view.sort ? "none" : view.descending ? "descending" : "ascending";
    head.parentElement.setAttribute("aria-sort", order);
  }
}

function sortBy(key) {
  const inWords = key === "title" || key === "text";
  view.descending = view.sort === key ? !view.descending : !inWords;
  view.sort = key;
  const number = (row) => Number(key === "kept" ? isTicked(row) : row.dataset[key]);
  const compare = (a, b) => (inWords ? a.dataset[key].localeCompare(b.dataset[key]) : number(a) - number(b));
  arrange((a, b) => (view.descending ? compare(b, a) : compare(a, b)));
  one("#gate-list").scrollTop = 0;
}

function showTab(tab) {
  view.tab = tab;
  for (const pane of all("[data-pane]")) pane.hidden = pane.dataset.pane !== tab;
  for (const button of all("[data-tab]")) button.setAttribute("aria-pressed", button.dataset.tab === tab);
}

function count() {
  for (const total of all("[data-count]")) total.textContent = all("[data-tick]:checked").length;
}

// Draws the panel anew, and leaves the user where they were.
function redraw(html) {
  const field = root.contains(document.activeElement) ? document.activeElement : null;
  const typed = [...typedIn(), ...all("#gate-filter")].map((it) => [it.id, it.value]);
  const scrolled = all("[data-scroll]").map((it) => [it.id, it.scrollTop]);
  const open = all("details[open]").map((it) => it.id);
  const onlyTicked = one("#gate-only")?.checked;
  const places = new Map(all("[data-item]").map((row, place) => [row.dataset.item, place]));
  const again = (id) => (id && document.getElementById(id)) || {};

  root.innerHTML = html;
  for (const [id, value] of typed) again(id).value = value;
  for (const id of open) again(id).open = true;
  again("gate-only").checked = onlyTicked;
  for (const stop of all("[data-stop]")) stop.tabIndex = -1;
  // Papers keep their places, and new ones come first.
  const placeOf = (row) => places.get(row.dataset.item) ?? -1;
  arrange((a, b) => placeOf(a) - placeOf(b));
  const rows = all("[data-item]");
  if (!rowOf(view.selected) && places.has(view.selected)) {
    view.selected = (rows[places.get(view.selected)] ?? rows.at(-1))?.dataset.item ?? "";
  }
  showTab(view.tab);
  filter();
  for (const [id, offset] of scrolled) again(id).scrollTop = offset;
  const arrival = places.size && shownRows().find((row) => row.matches("tr") && placeOf(row) < 0);
  if (arrival) {
    select(arrival);
    one("#gate-list").scrollTop = 0;
  }
  if (!field) return;
  const heir = again(field.id).focus ? again(field.id) : one("[aria-current] [data-stop]");
  heir?.focus({ preventScroll: true });
  if (heir?.id === field.id && field.selectionStart != null) heir.setSelectionRange(field.selectionStart, field.selectionEnd);
}
