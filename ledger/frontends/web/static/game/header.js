// The top of the game page: the turn, whom it waits for, and the player's cash and supplies.

import { capitalised, listed, money, quantity, timeLeft } from "../components/format.js";
import { Icon, IconButton } from "../components/icons.js";
import { Badge } from "../components/parts.js";
import { spellTime } from "../components/times.js";
import { classes, html, useState } from "../components/view.js";
import { load, store } from "../lib/storage.js";
import { useSession } from "./session.js";

/** @import { Session } from "./session.js" */

/** Whom the game waits for, in a few words. @param {Session} session */
export function waitSummary(session) {
  const { status, me, table } = session.seat;
  if (status.ending) return "Game over";
  if (table) return table.go ? `${session.nameOf(table.go)} to play` : "At the table";
  if (status.paused) return "Paused";
  if (status.beacon) return status.beacon.problem ? "The dice are late" : "Waiting for the dice";
  if (status.rerun) return "Waiting for the game master";
  if (me && status.away[me.power] && !session.seat.is_friend) return "You are away";
  if (me && status.waiting_for.includes(me.power))
    return status.question ? "Your answer" : "Your move";
  if (status.waiting_for.length > 2) return `Waiting for ${status.waiting_for.length} powers`;
  if (status.waiting_for.length) {
    return `Waiting for ${listed(status.waiting_for.map((power) => session.nameOf(power)))}`;
  }
  if (status.asked) return "Waiting for the game master";
  const isHeld = status.holding.length || status.filed_ahead.length;
  if (isHeld) return "Held until the deadline";
  return status.filed.length ? "All orders are in" : "Nobody has filed";
}

export function Header() {
  const session = useSession();
  const { nav, api, connection } = session;
  const { status, me, plays_at, table } = session.seat;
  const isMyMove = table?.go || (me && !status.paused && status.waiting_for.includes(me.power));
  const until = !status.paused && !status.beacon && (plays_at || status.deadline);
  const stage =
    status.stage > 1 && !status.ending ? ` · ${session.atlas.stages[status.stage]}` : "";
  const turn = `Turn ${status.turn}${status.turn_limit ? ` of ${status.turn_limit}` : ""}`;
  return html`<header class="dark">
    <div class="top-bar">
      <span class="wordmark">Supremacy</span>
      <h1>
        <span class="game-name one-line">${api.game}</span>
        <span class="turn">${status.turn ? turn + stage : "Set-up"}</span>
      </h1>
      <button type="button" class=${classes("wait", isMyMove && "mine")} onClick=${() => nav.showModal({ kind: "powers" })}>
        <strong class="one-line">${waitSummary(session)}</strong>
        ${until && html`<small>${timeLeft(Date.parse(until) - session.now)}</small>`}
      </button>
      <span class="viewer">
        ${api.role === "master" ? "Game master" : me ? html`<${Badge} power=${me.power} />` : "Spectator"}
      </span>
      <${IconButton} icon="menu" label="Menu" onClick=${() => nav.showModal({ kind: "menu" })} />
    </div>
    <${ClockNotice} />
    <p class="connection" role="status">
      ${connection === "offline" && "No connection. The page will catch up when it is back."}
      ${connection === "signed out" && "You are signed out. Open your latest private link, or ask the host for a new one."}
    </p>
  </header>`;
}

/** Why the deadline has moved. It stays until the viewer closes it, for those who get no mail. */
function ClockNotice() {
  const { api, seat } = useSession();
  const { deadline, deadline_moved, paused } = seat.status;
  const [key, notice] = [api.storageKey("clock"), `${deadline} ${paused} ${deadline_moved}`];
  const [closed, setClosed] = useState(load(key, ""));
  if (!deadline_moved || closed === notice) return null;
  function close() {
    store(key, notice);
    setClosed(notice);
  }
  const due = deadline
    ? `Orders are now due by ${spellTime(deadline, seat.status.zone)}.`
    : "There is no deadline.";
  return html`<div class="clock-notice row" role="status">
    <p class="grow"><strong>${paused ? "The game is paused." : due}</strong> ${deadline_moved}</p>
    <${IconButton} icon="close" label="Close this notice" onClick=${close} />
  </div>`;
}

/** Cash and supplies now, and as the draft would leave them. */
export function Treasury() {
  const { seat, preview, nav, takesOrders } = useSession();
  const me = seat.me;
  if (!me) return null;
  /** @type {Record<string, any> | undefined} */
  const projected = takesOrders ? preview?.stages.at(-1) : undefined;
  const items = ["cash", ...seat.market.prices.map(({ resource }) => resource)];
  return html`<section class="treasury" aria-label="Your cash and supplies">
    ${items.map((item) => {
      const [now, after] = [(item === "cash" ? me.cash : me.stocks[item]) ?? 0, projected?.[item]];
      return html`<button key=${item} type="button" class="stock" title="Why?" onClick=${() => nav.explain(`${me.power} ${item}`)}>
        <${Icon} name=${item} />
        <small>${capitalised(item)}</small>
        <span>
          <strong>${quantity(item, now)}</strong>
          ${
            after !== undefined &&
            after !== now &&
            html`<span class="after"><span aria-hidden="true">→</span><span class="unseen">, after this turn </span>${quantity(item, after)}</span>`
          }
        </span>
      </button>`;
    })}
    <button type="button" class="stock worth" title="Why?" onClick=${() => nav.explain(`${me.power} worth`)}>
      <${Icon} name="result" /><small>Worth</small><strong>${money(me.worth ?? 0)}</strong>
    </button>
  </section>`;
}
