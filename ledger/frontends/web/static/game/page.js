// The game page, for a player, the game master or a spectator.

import { PageContext } from "../components/parts.js";
import { withOwnTimes } from "../components/times.js";
import { classes, html, useEffect, useLayoutEffect, useState } from "../components/view.js";
import { useMediaQuery } from "../lib/hooks.js";
import { signIn } from "../lib/http.js";
import { rememberSeat } from "../lib/seats.js";
import { GameApi } from "./game-api.js";
import { Guide } from "./guide/card.js";
import { Header, Treasury } from "./header.js";
import { MapView } from "./map-view.js";
import { Modals } from "./modals.js";
import { AreaSheet, ChoicesSheet } from "./orders/choices.js";
import { FormSheet } from "./orders/form.js";
import { ReceiptSheet } from "./orders/receipt.js";
import { SendBar } from "./orders/send-bar.js";
import { TextEditor } from "./orders/text-editor.js";
import { PowerCards } from "./panels/powers.js";
import { Session, SessionContext, useSession } from "./session.js";
import { TableBar, TableStrip } from "./table/frame.js";
import { HeldLine } from "./table/held-line.js";
import { OutcomeSheet, TableArea, TableForm, TableMenu, UndoSheet } from "./table/sheets.js";
import { currentTab, TabBar } from "./tabs.js";

const SHEETS = {
  area: AreaSheet,
  choices: ChoicesSheet,
  form: FormSheet,
  receipt: ReceiptSheet,
  "table-form": TableForm,
  "table-menu": TableMenu,
  outcome: OutcomeSheet,
  undo: UndoSheet,
};

/**
 * @param {string} game
 * @param {string} role
 * @param {() => unknown} View What to show of it, in place of the map and its tabs.
 */
export async function openGame(game, role, View = Layout) {
  await signIn(new GameApi(game, "public").url("session"));
  const api = new GameApi(game, role);
  const [board, seat] = await Promise.all([api.get("board"), api.get("seat")]);
  rememberSeat(game, role, seat.me ? board.atlas.sides[role].name : "");
  return html`<${GamePage} session=${new Session(api, board, seat)} View=${View} />`;
}

/** @param {{ session: Session, View: () => unknown }} props */
function GamePage({ session, View }) {
  const [, setVersion] = useState(0);
  useLayoutEffect(() => {
    session.onChange = () => setVersion((version) => version + 1);
    session.start();
    followDisputeLinks(session);
  }, []);
  const { atlas, nav } = session;
  const page = { atlas, explain: nav.explain.bind(nav), pick: nav.pick.bind(nav) };
  return html`<${SessionContext.Provider} value=${session}>
    <${PageContext.Provider} value=${page}><${View} /><//>
  <//>`;
}

/** The replay page links to `#dispute=812`. @param {Session} session */
function followDisputeLinks(session) {
  function follow() {
    const event = Number(/^#dispute=e?(\d+)$/.exec(location.hash)?.[1]);
    if (!event) return;
    history.replaceState(null, "", location.pathname);
    session.nav.showModal({ kind: "dispute", event });
  }
  follow();
  addEventListener("hashchange", follow);
}

function Layout() {
  const session = useSession();
  const { nav, seat, recorder } = session;
  const isWide = useMediaQuery(
    "(min-width: 900px), (min-width: 640px) and (orientation: landscape)",
  );
  const tab = currentTab(session, isWide);
  const isMyMove = session.isPlaying && seat.status.waiting_for.includes(seat.me?.power ?? "");
  useEffect(() => {
    document.title = `${isMyMove ? "Your move · " : ""}${session.api.game} · Supremacy`;
  }, [isMyMove]);

  const { selected, lit } = nav.marks;
  const held = recorder?.held;
  const hasSheet = Boolean(nav.sheet || held);
  const table = (tab.id === "table" || tab.id === "map") && !hasSheet && seat.table;
  const needsMap =
    nav.sheet?.kind === "area" || (table && tab.Panel) || selected?.length || lit?.length;
  const phoneLayout = needsMap ? "split" : hasSheet || tab.Panel ? "panel-only" : "map-only";
  const Sheet =
    nav.sheet && (recorder && nav.sheet.kind === "area" ? TableArea : SHEETS[nav.sheet.kind]);
  const showsSendBar =
    session.takesOrders &&
    !nav.sheet &&
    (isWide || ["map", "orders", "news", "deals"].includes(tab.id));
  /** @param {KeyboardEvent} event */
  const closeOnEscape = (event) => event.key === "Escape" && nav.back();

  return html`<div class=${classes("game", isWide ? "wide" : `narrow ${phoneLayout}`, hasSheet && "has-sheet", seat.table && "at-table")}>
    <${Header} />
    <main onKeyDown=${closeOnEscape}>
      <div class="theatre dark">
        ${seat.me && html`<${Treasury} />`}
        ${seat.table && html`<${TableStrip} table=${seat.table} />`}
        <${MapView} isWide=${isWide} />
        <${Guide} isWide=${isWide} />
        ${isWide && !seat.table && (nav.showsText && session.takesOrders ? html`<${TextEditor} />` : html`<${PowerCards} />`)}
      </div>
      <div class="side">
        <${TabBar} current=${tab.id} isWide=${isWide} />
        <section id="panel" key=${tab.id} class="panel" aria-label=${tab.label} tabindex="0" hidden=${hasSheet || !tab.Panel}>
          ${tab.Panel && html`<${tab.Panel} isWide=${isWide} />`}
        </section>
        ${Sheet && !held && html`<${Sheet} key=${nav.sheetNumber} ...${nav.sheet} />`}
        ${held && html`<${HeldLine} key=${held.id} line=${held} recorder=${recorder} />`}
        ${table && html`<${TableBar} table=${table} />`}
        ${showsSendBar && html`<${SendBar} isReviewing=${tab.id === "orders"} />`}
      </div>
      <${Toast} />
    </main>
    <${Modals} />
  </div>`;
}

export function Toast() {
  const { nav } = useSession();
  const notice = nav.notice;
  function undo() {
    nav.toast("");
    notice?.undo?.();
  }
  return html`<div class="toast-holder" role="status">
    ${
      notice &&
      html`<p class="toast dark">
        <span>${withOwnTimes(notice.message)}</span>
        ${notice.undo && html`<button type="button" onClick=${undo}>Undo</button>`}
      </p>`
    }
  </div>`;
}
