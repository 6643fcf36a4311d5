// What is being shown, and the controls that change it.

const PLAY_DELAY = { event: 900, stage: 800, turn: 1500 }; // Milliseconds.
const state = { seq: 1, tab: "log", area: undefined, player: 0, addressTimer: 0 };
const tabs = [...document.querySelectorAll("[role=tab]")];
const tabName = (tab) => tab.getAttribute("aria-controls");

document.body.classList.add("ready");
showView("replay");
const map = new BoardMap(chooseArea);
const log = new Log((seq) => jump(seq, { scroll: false }));

function go(seq, { scroll = true, notice = "" } = {}) {
  state.seq = clamp(seq, 1, game.last);
  $("notice").textContent = notice;
  showTime(state.seq);
  map.show(state.seq);
  if (eventAreas().length) map.reveal(eventAreas()[0]);
  $("powers").replaceChildren(...powerCards(state.seq));
  $("result").textContent = valueAt("result", state.seq);
  $("result").hidden = !$("result").textContent;
  showArea();
  showPanel(scroll);
}

/** A move that the reader makes: it stops the playing, and goes into the address. */
function jump(seq, options) {
  pause();
  go(seq, options);
  remember();
}

/** Browsers ration changes of address, so wait for a lull. */
function remember() {
  clearTimeout(state.addressTimer);
  state.addressTimer = setTimeout(() => history.replaceState(null, "", `#e${state.seq}`), 300);
}

function nextSeq(unit, way) {
  const marks = { event: log.lines, stage: game.stops, turn: majorStops }[unit];
  return stepFrom(state.seq, marks.length || unit !== "event" ? marks : game.lines, way);
}

function step(unit, way) {
  jump(nextSeq(unit, way));
  const line = lineAt(state.seq);
  $("spoken").textContent = unit === "event" ? line.text : $("scrub").ariaValueText;
}

function play() {
  if (state.seq === game.last) go(startSeq);
  $("play").setAttribute("aria-label", "Pause");
  const tick = () => {
    go(nextSeq($("pace").value, 1));
    remember();
    if (state.seq === game.last) pause();
    else state.player = setTimeout(tick, PLAY_DELAY[$("pace").value]);
  };
  state.player = setTimeout(tick, 200);
}

function pause() {
  clearTimeout(state.player);
  state.player = 0;
  $("play").setAttribute("aria-label", "Play");
}

const togglePlay = () => (state.player ? pause() : play());

function eventAreas() {
  const line = lineAt(state.seq);
  return (line.seq === state.seq && line.areas?.filter((area) => area in game.places)) || [];
}

function chooseArea(area) {
  state.area = area;
  showArea();
}

function showArea() {
  $("area").hidden = !state.area;
  if (state.area) $("area-facts").replaceChildren(...areaPanel(state.area, state.seq));
  map.outline(state.area ? [state.area] : eventAreas());
}

function showPanel(scroll = true) {
  log.show(state.seq, scroll);
  if (state.tab in PANELS) $(state.tab).replaceChildren(...PANELS[state.tab](state.seq));
}

function chooseTab(name) {
  state.tab = name;
  for (const tab of tabs) {
    const chosen = tabName(tab) === name;
    tab.setAttribute("aria-selected", chosen);
    tab.tabIndex = chosen ? 0 : -1;
    $(tabName(tab)).hidden = !chosen;
  }
  showPanel();
}

function showView(name) {
  for (const button of document.querySelectorAll("[data-view]")) {
    button.setAttribute("aria-pressed", button.dataset.view === name);
    $(button.dataset.view).hidden = button.dataset.view !== name;
  }
}

/** Why a link's event is not where a reader would expect it. */
function landingNotice(seq, line) {
  if (seq < 1 || seq > game.last) {
    return `There is no e${seq} in this page, which holds e1 to e${game.last}.`;
  }
  if (line.seq !== seq) {
    return `e${seq} is hidden from this view. The last event before it that you can see is e${line.seq}.`;
  }
  if (line.voided_by) {
    return `e${seq} was voided by the rewind at e${line.voided_by}. The map shows the position that the game went back to.`;
  }
  return line.routine ? `e${seq} is a routine event, which the log usually leaves out.` : "";
}

/** Go to `e812`, or to `5`, `5.4` or `start`. False if the name is none of these. */
function land(name) {
  const stop = game.stops.find((each) => each.name === name);
  const event = /^e(\d{1,9})$/i.exec(name);
  if (!stop && !event) return false;
  const seq = stop?.seq ?? Number(event[1]);
  const line = lineAt(Math.max(seq, 1));
  clearTimeout(state.addressTimer);
  pause();
  showView("replay");
  if (event) {
    log.admit(line);
    chooseTab("log");
  }
  go(seq, { notice: event ? landingNotice(seq, line) : "" });
  return true;
}

async function copyLink() {
  const link = `${location.pathname.split("/").at(-1)}#e${state.seq}`;
  // A file's path means nothing on another computer, and may give away the user's name.
  const text = location.protocol === "file:" ? link : new URL(link, location).href;
  try {
    await navigator.clipboard.writeText(text);
    $("notice").textContent = `Copied ${text}`;
  } catch {
    $("notice").textContent = `The link to this moment is ${text}`;
  }
}

function search(text) {
  chooseTab("log");
  if (text) log.search(text);
  else $("search").focus();
}

const KEYS = {
  ArrowRight: (event) => step(event.shiftKey ? "stage" : "event", 1),
  ArrowLeft: (event) => step(event.shiftKey ? "stage" : "event", -1),
  PageDown: () => step("turn", 1),
  PageUp: () => step("turn", -1),
  Home: () => jump(startSeq),
  End: () => jump(game.last),
  Escape: () => chooseArea(undefined),
  " ": togglePlay,
  "+": () => map.zoom(1.5),
  "=": () => map.zoom(1.5),
  "-": () => map.zoom(1 / 1.5),
  0: () => map.fit(),
  "/": () => search(""),
  "?": () => $("key").showModal(),
};

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("replay").hidden || $("key").open) return;
  if (target.matches("#search, select")) return;
  if (key === " " && target.matches("button, summary, [type=checkbox]")) return;
  if (tabs.includes(target) && /^Arrow(Left|Right)$/.test(key) && target.matches(":focus-visible")) {
    const next = tabs.at((tabs.indexOf(target) + (key === "ArrowLeft" ? -1 : 1)) % tabs.length);
    next.focus();
    chooseTab(tabName(next));
  } else if (Object.hasOwn(KEYS, key)) {
    event.preventDefault();
    KEYS[key](event);
  }
}

const CLICKS = {
  "[data-step]": ({ dataset }) => step(dataset.step, Number(dataset.way)),
  "[data-view]": ({ dataset }) => showView(dataset.view),
  "[data-search]": ({ dataset }) => search(dataset.search),
  "[role=tab]": (tab) => chooseTab(tabName(tab)),
  // A link to the address that is already showing raises no `hashchange`.
  "a[href^='#e']": ({ hash }) => hash === location.hash && land(hash.slice(1)),
  "#play": togglePlay,
  "#copy": copyLink,
  "#zoom-in": KEYS["+"],
  "#zoom-out": KEYS["-"],
  "#zoom-fit": KEYS[0],
  "#show-key": KEYS["?"],
  "#close-key": () => $("key").close(),
  "#close-area": KEYS.Escape,
};

document.addEventListener("keydown", onKey);
document.addEventListener("click", (event) => {
  for (const [selector, action] of Object.entries(CLICKS)) {
    const control = event.target.closest(selector);
    if (control) action(control);
  }
});
addEventListener("hashchange", () => land(location.hash.slice(1)));
$("scrub").addEventListener("input", () => jump($("scrub").valueAsNumber));
$("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const text = $("search").value.trim().split("#").at(-1);
  if (!/^e\d+$/i.test(text)) return step("event", event.shiftKey ? -1 : 1);
  log.search("");
  land(text);
});
$("find-area").append(...Object.keys(game.places).sort().map((area) => html("option", {}, area)));
$("find-area").addEventListener("change", ({ target }) => {
  chooseArea(target.value);
  if (target.value) map.reveal(target.value);
});

drawBands();
drawTicks();
chooseTab("log");
// A finished game opens at its start, so as not to give away the ending.
if (!land(location.hash.slice(1))) go(valueAt("result", game.last) ? startSeq : game.last);
