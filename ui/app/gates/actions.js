// What each click, key and drag asks for. The templates mark their controls with data- attributes.
const DOING = { search: "Searching…", add: "Looking it up…", feedback: "Following your feedback…" };
const numberOf = (key) => Number(rowOf(key)?.dataset.number);
const on = (event, selector, handle, capture = false) =>
  root.addEventListener(event, (it) => {
    const target = it.target.closest?.(selector);
    if (target && !drawing) handle(target, it);
  }, capture);
let warnedOf = "";
let dragged = "";

// A slide goes by its key until its edit is sent, since the changes before it may renumber the slides.
function edit(control, details, more = {}) {
  const key = control.closest("[data-detail]")?.dataset.detail ?? control.dataset.item;
  const content = () => {
    if (key === undefined) return { edits: [details] };
    const slide = numberOf(key);
    return slide && { edits: [details.type === "drop" ? { ...details, slides: [slide] } : { ...details, slide }] };
  };
  send({ content, ...more });
}

function move(key, whereTo) {
  const content = () => {
    const [slide, place] = [numberOf(key), whereTo()];
    return slide && place.other && { edits: [{ type: "move", slide, ...place }] };
  };
  send({ content, key });
}

const step = (key, by) => move(key, () => ({ place: "at", other: numberOf(key) + by }));

function save(field) {
  const words = field.value;
  if (words === field.defaultValue || pending().some((it) => it.field === field.id && it.words === words)) return;
  const kept = { field: field.id, words, before: field.defaultValue };
  if (field.dataset.wording) {
    send({ ...kept, doing: "Checking your words…", content: () => ({ wordings: { [field.dataset.wording]: words } }) });
    return;
  }
  const details = JSON.parse(field.dataset.write);
  edit(field, { ...details, [details.type.endsWith("theme") ? "name" : "text"]: words }, kept);
}

on("click", "[data-item]", (row) => select(row, true));
on("click", "[data-sort]", (head) => sortBy(head.dataset.sort));
on("click", "[data-tab]", (button) => showTab(button.dataset.tab));
on("click", "[data-choose]", () => one("[data-upload]").click());
on("click", "[data-shift]", (button) => step(view.selected, Number(button.dataset.shift)));
on("input", "[data-filter]", filter);

// A double click would swap straight back, or drop the next slide too.
on("click", "[data-act]", (button, event) => {
  if (event.detail < 2) send({ content: () => JSON.parse(button.dataset.act), then: button.dataset.then });
});

on("click", "[data-edit]", (button, event) => {
  const details = JSON.parse(button.dataset.edit);
  if (event.detail > 1 && button.closest(".g-tools") === null) return;
  button.closest("[data-closes]")?.removeAttribute("open");
  edit(button, details);
  if (details.type === "remove") button.closest("[data-detail]").inert = true; // its sentences are being renumbered
});

on("click", "[data-approve]", () => {
  const unsent = typedIn().find((field) => !pending().some((change) => change.field === field.id));
  if (unsent?.value.trim() && warnedOf !== unsent.value) {
    warnedOf = unsent.value;
    complain(`“${unsent.value}” has not been saved. Press the button again to go on without it.`);
    return;
  }
  send({ approves: true, doing: "Going on…", content: () => ({}) });
});

on("change", "[data-tick]", (tick) => {
  count();
  send({ ticks: new Map([[tick.closest("[data-item]").dataset.item, tick.checked]]) });
});

on("change", "[data-move]", (list) => {
  if (list.value) edit(list, { type: "move_paper", paper: list.dataset.move, theme: Number(list.value) });
});

on("change", "[data-upload]", async (input) => {
  const [files, limit, run] = [[...input.files], Number(input.dataset.upload), shown.run];
  input.value = "";
  const large = files.find((file) => file.size > limit * 2 ** 20);
  if (large) return complain(`${large.name} is larger than ${limit} MB, which is the most that can be uploaded.`);
  one(".g-state").textContent = "Uploading…";
  try {
    const uploads = [];
    for (const file of files) uploads.push((await upload(file)).path);
    if (shown?.run === run) send({ doing: "Reading your files…", content: () => ({ uploads }) });
  } catch {
    showWork();
    complain("The upload failed. Check that the app is running and the file is not empty, then try again.");
  }
});

on("submit", "[data-ask]", (form, event) => {
  event.preventDefault();
  const [field, ask] = [form.querySelector("input"), form.dataset.ask];
  const words = field.value;
  if (!words.trim()) return field.focus();
  if (pending().some((change) => change.field === field.id && change.words === words)) return;
  const content = ask === "feedback" ? { edits: [{ type: "feedback", text: words }] } : { [ask]: words };
  send({ field: field.id, words, doing: DOING[ask], content: () => content });
});

// Leaving a field saves it, unless these very words were tried already.
const tried = new Map();
on("focusout", "textarea", (field) => {
  if (!document.hasFocus() || tried.get(field.id) === field.value) return;
  tried.set(field.id, field.value);
  save(field);
});
on("input", "textarea", (field) => tried.delete(field.id));

on("keydown", "textarea", (field, event) => {
  if (event.key === "Escape") field.value = field.defaultValue;
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  tried.set(field.id, field.value);
  save(field);
});

// On a closed list an arrow key would move the paper at once.
on("keydown", "[data-move]", (list, event) => {
  if (!event.key.startsWith("Arrow") || !list.showPicker || list.value) return;
  event.preventDefault();
  list.showPicker();
});

on("keydown", "[data-item]", (row, event) => {
  const rows = shownRows();
  const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8, Home: -rows.length, End: rows.length }[event.key];
  if (row.draggable && event.altKey && Math.abs(by) === 1) step(row.dataset.item, by);
  else if (by) select(rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(row) + by))], true);
  else if (row.draggable && event.key === "Delete") edit(row, { type: "drop" });
  else if (event.key === "Enter") detailOf(row.dataset.item).querySelector("textarea, a")?.focus();
  else return;
  event.preventDefault();
});

function placeAt(row, event) {
  const box = row.getBoundingClientRect();
  return row.draggable && event.clientY > box.top + box.height / 2 ? "after" : "before";
}
const unmark = () => all("[data-drop]").forEach((row) => delete row.dataset.drop);

on("dragstart", "[data-number]", (row, event) => {
  dragged = row.dataset.item;
  event.dataTransfer.setData("text/plain", "");
  select(row);
});
on("dragover", "[data-number]", (row, event) => {
  if (!dragged) return;
  event.preventDefault();
  unmark();
  row.dataset.drop = placeAt(row, event);
});
on("drop", "[data-number]", (row, event) => {
  event.preventDefault();
  const [place, other] = [placeAt(row, event), row.dataset.item];
  if (dragged && dragged !== other) move(dragged, () => ({ place, other: numberOf(other) }));
});
on("dragend", "[data-number]", () => {
  dragged = "";
  unmark();
});

on("error", ".g-page img", (picture) => {
  picture.parentElement.hidden = true;
  for (const words of all("blockquote, [data-no-page]", picture.closest("[data-detail]"))) words.hidden = false;
}, true);

// The panel is as tall as the window, so the page scrolls until it fills it, and only then do its lists.
root.addEventListener("wheel", (event) => {
  const left = Math.min(root.getBoundingClientRect().top - 8, document.documentElement.scrollHeight - innerHeight - scrollY);
  if (left < 1 || event.deltaY <= 0 || event.ctrlKey || event.target.closest(".g-foot")) return;
  event.preventDefault();
  scrollBy(0, Math.min(left, event.deltaY));
}, { passive: false });
