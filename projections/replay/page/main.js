// What is being shown, and the controls that change it.

import { BoardMap, clamp } from "../../components/board-map.js";
import { turnTitle } from "../../components/event.js";
import { MapTools, ZOOM_KEYS } from "../../components/map-controls.js";
import { html } from "../../components/view.js";
import { Address, linkIn, linkTo } from "./address.js";
import { game, indexAt, lineAt, valueAt } from "./data.js";
import { byId, closestTo, drawing, findAll, inputById } from "./dom.js";
import { Log } from "./log.js";
import { Area, Detente, Key, Market, Officers, PowerCards } from "./panels.js";
import { setUpStatistics } from "./statistics.js";
import {
  clashes,
  liveLineAt,
  majorStops,
  showTime,
  startSeq,
  stepFrom,
  TimelinePicture,
} from "./timeline.js";

/** @import { Bookmark } from "./address.js" */

/** @type {Record<string, number>} Milliseconds. */
const PLAY_DELAY = { event: 900, stage: 800, turn: 1500, clash: 1600 };
const MAP_LAYERS = /** @type {const} */ (["ground", "arrows", "pieces"]);

const state = { seq: 1, view: "replay", tab: "log", area: "", player: 0 };
const tabs = findAll("[role=tab]");
const tabName = (/** @type {Element} */ tab) => tab.getAttribute("aria-controls") ?? "";
const trackNames = Object.keys(game.tracks).map((name) => name.split(/\/(.*)/));

document.body.classList.add("ready");
showView("replay");
const map = new BoardMap(byId("board"), (area) => chooseArea(area ?? ""));
const draw = drawing({ atlas: game.atlas, pick: findArea });
const log = new Log(draw, (seq) => jump(seq, { scroll: false }));
const address = new Address(
  () => ({ name: state.view === "replay" ? `e${state.seq}` : state.view, bookmark: bookmark() }),
  route,
);

/** @type {Record<string, unknown>} */
const PANELS = { market: Market, officers: Officers, detente: Detente };

/** @returns {Bookmark} */
function bookmark() {
  return { seq: state.seq, tab: state.tab, scroll: scrollY };
}

/** @param {number} seq */
function go(seq, { scroll = true, notice = "" } = {}) {
  const from = state.seq;
  state.seq = clamp(seq, 1, game.last);
  // A step over several events follows the last battle among them.
  const clash = clashes[indexAt(clashes, state.seq)];
  const [focus] = [...eventAreas(), ...(clash?.seq > from ? (clash.areas ?? []) : [])];
  // Panning measures the page, which is cheap only before anything has been redrawn.
  if (focus in game.atlas.areas) map.reveal(focus);
  byId("notice").textContent = notice || voidNotice(state.seq);
  showTime(state.seq);
  for (const layer of MAP_LAYERS) {
    const subjects = trackNames.filter(([kind]) => kind === layer);
    const fragments = subjects.map(([, subject]) => valueAt(layer, subject, state.seq) ?? "");
    map.show(layer, fragments.filter(Boolean));
  }
  draw("powers", html`<${PowerCards} seq=${state.seq} />`);
  byId("result").textContent = valueAt("result", "", state.seq) ?? "";
  byId("result").hidden = !byId("result").textContent;
  showArea();
  showPanel(scroll);
}

/**
 * A move that the reader makes: it stops the playing, and goes into the address.
 * @param {number} seq
 */
function jump(seq, options = {}) {
  pause();
  go(seq, options);
  address.update();
}

/** @type {(unit: string, way: number) => number} */
function nextSeq(unit, way) {
  const events = log.lines.length ? log.lines : game.lines;
  return stepFrom(state.seq, { event: events, stage: game.stops }[unit] ?? majorStops, way);
}

/** @type {(unit: string, way: number) => void} */
function step(unit, way) {
  if (unit === "event" && !log.query.isEmpty) stepThroughMatches(way);
  else jump(nextSeq(unit, way));
  const spoken = unit === "event" ? lineAt(state.seq).text : byId("scrub").ariaValueText;
  byId("spoken").textContent = spoken;
}

/** @param {number} way */
function stepThroughMatches(way) {
  const count = log.lines.length;
  if (!count) return;
  const next = way > 0 ? indexAt(log.lines, state.seq) + 1 : indexAt(log.lines, state.seq - 1);
  const index = (next + count) % count;
  jump(log.lines[index].seq);
  const wrapped = index === next ? "" : `. Wrapped round to the ${way > 0 ? "first" : "last"}.`;
  byId("matches").textContent = `Match ${index + 1} of ${count.toLocaleString("en")}${wrapped}`;
}

function play() {
  if (state.seq === game.last) go(startSeq);
  byId("play").setAttribute("aria-label", "Pause");
  const tick = () => {
    const pace = inputById("pace").value;
    const [next, clash] = [nextSeq(pace, 1), stepFrom(state.seq, clashes, 1)];
    const isAtClash = pace === "stage" && clash < next;
    go(isAtClash ? clash : next);
    address.update();
    if (state.seq === game.last) pause();
    else state.player = setTimeout(tick, PLAY_DELAY[isAtClash ? "clash" : pace]);
  };
  state.player = setTimeout(tick, 200);
}

function pause() {
  clearTimeout(state.player);
  state.player = 0;
  byId("play").setAttribute("aria-label", "Play");
}

const togglePlay = () => (state.player ? pause() : play());

function eventAreas() {
  const line = lineAt(state.seq);
  return (line.seq === state.seq && line.areas?.filter((area) => area in game.atlas.areas)) || [];
}

/** @param {string} area */
function chooseArea(area) {
  state.area = area;
  showArea();
}

/** @param {string} area */
function findArea(area) {
  chooseArea(area);
  map.reveal(area);
}

function searchArea() {
  chooseTab("log");
  log.search(`"${state.area}"`);
  uncoverLog();
}

function showKey() {
  draw("modal", html`<${Key} onClose=${() => draw("modal", null)} />`);
}

function showArea() {
  byId("area").hidden = !state.area;
  draw(
    "area",
    state.area && html`<${Area} area=${state.area} seq=${state.seq} onEvents=${searchArea} />`,
  );
  map.outline(state.area ? [state.area] : eventAreas());
}

/** On a phone the area's sheet covers the log, so it makes way. */
function uncoverLog() {
  if (getComputedStyle(byId("area")).position === "fixed") chooseArea("");
  scrollTo(0, 0);
}

function showPanel(scroll = true) {
  log.show(state.seq, scroll);
  const Panel = PANELS[state.tab];
  const onPick = (/** @type {number} */ seq) => address.open(`e${seq}`, { ...bookmark(), seq });
  if (Panel) draw(state.tab, html`<${Panel} seq=${state.seq} onPick=${onPick} />`);
}

/** @param {string} name */
function chooseTab(name) {
  state.tab = name;
  for (const tab of tabs) {
    const chosen = tabName(tab) === name;
    tab.setAttribute("aria-selected", String(chosen));
    tab.tabIndex = chosen ? 0 : -1;
    byId(tabName(tab)).hidden = !chosen;
  }
  showPanel();
}

/** @param {string} name */
function showView(name) {
  state.view = name;
  for (const button of findAll("[data-view]")) {
    const view = button.dataset.view ?? "";
    button.setAttribute("aria-pressed", String(view === name));
    byId(view).hidden = view !== name;
  }
}

/** @param {number} seq */
function voidNotice(seq) {
  const rewind = lineAt(seq).voided_by;
  const stretch = game.voids.find((each) => each.rewind === rewind);
  if (!stretch) return "";
  const shown = turnTitle(liveLineAt(seq)).toLowerCase();
  return `e${seq} was voided by the rewind at e${rewind}: “${stretch.reason}”. The map shows ${shown}, which the game went back to.`;
}

/**
 * Why a link's event is not where a reader would expect it.
 * @param {number} seq
 */
function landingNotice(seq) {
  if (seq < 1 || seq > game.last) {
    return `There is no e${seq} in this page, which holds e1 to e${game.last}.`;
  }
  const line = lineAt(seq);
  if (line.seq !== seq) {
    return `e${seq} is hidden from this view. The last event before it that you can see is e${line.seq}.`;
  }
  const isStop = game.stops.some((stop) => stop.seq === seq);
  const isRoutine = line.routine && !line.voided_by && !isStop;
  return isRoutine ? `e${seq} is a routine event, which the log usually leaves out.` : "";
}

/**
 * Show what an address names: `statistics`, `e812`, `5`, `5.4` or `start`.
 * @param {string} name
 * @param {Bookmark | null} saved Where the reader was, if this entry was visited before.
 */
function route(name, saved) {
  pause();
  const lowered = name.toLowerCase();
  const stop = game.stops.find((each) => each.name === lowered);
  const event = /^e(\d+)$/.exec(lowered);
  showView(lowered === "statistics" ? lowered : "replay");
  if (saved) {
    if (event && lineAt(saved.seq).voided_by) log.admit(lineAt(saved.seq));
    chooseTab(saved.tab);
    go(saved.seq);
  } else if (event) {
    const seq = Number(event[1]);
    log.admit(lineAt(Math.max(seq, 1)));
    chooseTab("log");
    uncoverLog();
    go(seq, { notice: landingNotice(seq) });
  } else {
    const isKnown = stop || !name || state.view === "statistics";
    go(stop?.seq ?? state.seq, { notice: isKnown ? "" : badLinkNotice(name) });
  }
  scrollTo(0, state.view === "statistics" ? (saved?.scroll ?? 0) : 0);
}

/** @param {string} name */
const badLinkNotice = (name) =>
  `“#${name}” names nothing in this game. A link ends in an event (#e812), a turn (#5), a stage (#5.4) or #start.`;

async function copyLink() {
  const text = linkTo(state.seq);
  try {
    await navigator.clipboard.writeText(text);
    byId("notice").textContent = `Copied ${text}`;
  } catch {
    byId("notice").textContent = `The link to this moment is ${text}`;
  }
}

/** @param {KeyboardEvent} event */
function onSearchKey(event) {
  if (event.key !== "Enter") return;
  const link = linkIn(inputById("search").value);
  if (link === undefined) {
    step("event", event.shiftKey ? -1 : 1);
    return;
  }
  log.search("");
  if (link) address.open(link);
  else byId("notice").textContent = badLinkNotice("");
}

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  ArrowRight: (event) => step(event.shiftKey ? "stage" : "event", 1),
  ArrowLeft: (event) => step(event.shiftKey ? "stage" : "event", -1),
  PageDown: () => step("turn", 1),
  PageUp: () => step("turn", -1),
  Home: () => jump(startSeq),
  End: () => jump(game.last),
  Escape: () => chooseArea(""),
  " ": togglePlay,
  "/": () => {
    chooseTab("log");
    byId("search").focus();
  },
  "?": showKey,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || state.view !== "replay" || byId("modal").firstChild) return;
  if (closestTo(event, "#search, select")) return;
  if (key === " " && closestTo(event, "button, [type=checkbox]")) return;
  const tab = closestTo(event, "[role=tab]:focus-visible");
  if (tab && /^Arrow(Left|Right)$/.test(key)) {
    const next =
      tabs[(tabs.indexOf(tab) + (key === "ArrowLeft" ? tabs.length - 1 : 1)) % tabs.length];
    next.focus();
    chooseTab(tabName(next));
  } else if (Object.hasOwn(KEYS, key)) {
    event.preventDefault();
    KEYS[key](event);
  } else if (Object.hasOwn(ZOOM_KEYS, key)) {
    event.preventDefault();
    ZOOM_KEYS[key](map);
  }
}

/** @type {Record<string, (control: HTMLElement, event: MouseEvent) => void>} */
const CLICKS = {
  "[data-step]": ({ dataset }) => step(dataset.step ?? "", Number(dataset.way)),
  "[data-view=statistics]": () => address.open("statistics", { ...bookmark(), scroll: 0 }),
  "[data-view=replay]": () => address.open(`e${state.seq}`, bookmark()),
  "[role=tab]": (tab) => {
    chooseTab(tabName(tab));
    address.update();
  },
  "a[href^='#e']": (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.open(link.getAttribute("href")?.slice(1) ?? "");
  },
  "#play": togglePlay,
  "#copy": copyLink,
};

document.addEventListener("keydown", onKey);
document.addEventListener("click", (event) => {
  for (const [selector, action] of Object.entries(CLICKS)) {
    const control = closestTo(event, selector);
    if (control) action(control, event);
  }
});
byId("scrub").addEventListener("input", () => jump(inputById("scrub").valueAsNumber));
byId("search").addEventListener("keydown", onSearchKey);

draw("map-tools", html`<${MapTools} map=${{ current: map }} onKey=${showKey} />`);
draw("picture", html`<${TimelinePicture} />`);
setUpStatistics(draw, (seq) => address.open(`e${seq}`));
// A finished game opens at its start, so as not to give away the ending.
state.seq = valueAt("result", "", game.last) ? startSeq : game.last;
chooseTab("log");
address.follow();
