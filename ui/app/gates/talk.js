// The exchange with the app. Changes wait in line, because a gate takes one decision at a time.
const SILENCE = 20000; // milliseconds
let shown = null; // the screen on show
let flight = null; // the change that is being applied
let line = [];
let drawing = false;

const pending = () => (flight ? [flight, ...line] : line);
const onlyTicks = (change) => change.ticks !== undefined;

const voice = Object.assign(document.createElement("div"), { className: "gate-voice" });
voice.setAttribute("role", "status");
root.after(voice);

function complain(text) {
  const note = Object.assign(document.createElement("p"), { className: "g-reply", textContent: text });
  note.dataset.kind = "refused";
  (one(".g-replies") ?? root).replaceChildren(note);
  voice.textContent = text;
}

function showWork(working = pending().length > 0) {
  const gate = one(".gate");
  if (!gate) return;
  const slow = pending().find((change) => change.doing);
  gate.setAttribute("aria-busy", working);
  one(".g-state").textContent = working ? (slow?.doing ?? "Saving…") : "";
  // What a search or a check brings must be seen before it can be approved.
  one("[data-approve]").disabled = Boolean(slow);
}

function send(change) {
  if (!shown || pending().some((it) => it.approves)) return;
  const last = line.at(-1);
  if (last && onlyTicks(last) && onlyTicks(change)) for (const [id, kept] of change.ticks) last.ticks.set(id, kept);
  else line.push(change);
  sendNext();
}

function contentOf(change) {
  if (!onlyTicks(change)) return change.content();
  const those = (wanted) => [...change.ticks].filter(([, kept]) => kept === wanted).map(([id]) => id);
  return { keep: those(true), drop: those(false) };
}

function sendNext() {
  while (!flight && line.length) {
    const change = line.shift();
    const content = contentOf(change);
    if (!content) continue; // its slide has gone meanwhile
    const ticket = `${Date.now()} ${Math.random()}`;
    const silence = setTimeout(() => {
      if (flight?.ticket !== ticket) return;
      giveUp();
      complain("The app did not answer. Check that it is running, then reload this page. Your earlier changes are saved.");
    }, SILENCE);
    flight = { ...change, ticket, silence, turn: shown.turn };
    trigger("submit", { ...content, ticket, run: shown.run, gate: shown.gate, turn: shown.turn, again: !change.approves });
  }
  showWork();
}

function giveUp() {
  [flight, line] = [null, []];
  for (const tick of all("[data-tick]")) tick.checked = tick.defaultChecked;
  for (const part of all("[inert]")) part.inert = false;
  count();
  showWork();
}

function clear() {
  [shown, flight, line, view] = [null, null, [], freshView()];
  drawing = true;
  root.replaceChildren();
  drawing = false;
}

// Words that were taken give way to the saved ones. Refused words stay, to be mended, and so do those of a search.
function settle(done) {
  const field = document.getElementById(done.field);
  if (field?.value !== done.words) return;
  if (field.dataset.wording && done.words.trim() && field.defaultValue === done.before) {
    one(".g-reply")?.setAttribute("data-kind", "refused");
  }
  if (field.matches("#gate-search, #gate-add")) field.defaultValue = done.words;
  else if (!one('.g-reply[data-kind="refused"]')) field.value = field.defaultValue;
}

function draw(screen) {
  if (shown && shown.gate !== screen.gate) clear();
  const [done, first] = [flight, !shown];
  [shown, flight, drawing] = [screen, null, true];
  redraw(screen.html);
  drawing = false;
  if (done?.field) settle(done);
  if (one('.g-reply[data-kind="refused"]')) line = line.filter((change) => !change.approves);
  for (const [id, kept] of line.filter(onlyTicks).flatMap((change) => [...change.ticks])) {
    const tick = rowOf(id)?.querySelector("[data-tick]");
    if (tick) tick.checked = kept;
  }
  if (done?.then && rowOf(done.then)) select(rowOf(done.then));
  if (done?.key) rowOf(view.selected)?.scrollIntoView({ block: "nearest" });
  voice.textContent = (first ? one("#gate-title") : one(".g-replies")).textContent;
  count();
  sendNext();
}

function receive(screen) {
  if (shown && shown.run !== screen.run) clear();
  if (shown && screen.turn < shown.turn) return;
  if (screen.html) {
    const known = shown && shown.turn === screen.turn && shown.gate === screen.gate;
    if (known) showWork();
    else draw(screen);
  } else if (shown && screen.running && (flight ? !flight.approves : screen.coming_back)) {
    showWork(true);
  } else {
    if (flight?.approves) scrollTo(0, 0); // back to the progress
    clear();
    if (screen.error) complain(screen.error);
  }
}

function hear(answer) {
  const mine = flight?.ticket === answer.ticket;
  if (mine) clearTimeout(flight.silence);
  if (mine && answer.error) giveUp();
  if (mine && answer.screen) receive(answer.screen);
  if (answer.error) complain(answer.error);
}

watch("value", () => props.value && receive(JSON.parse(props.value)));
watch("answer", () => props.answer && hear(JSON.parse(props.answer)));
if (props.value) receive(JSON.parse(props.value));
addEventListener("beforeunload", (event) => line.length && event.preventDefault());
