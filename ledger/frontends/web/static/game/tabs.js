// The page's tabs, and which of them each viewer has.

import { Icon } from "../components/icons.js";
import { html } from "../components/view.js";
import { OrdersPanel } from "./orders/panel.js";
import { DealsPanel } from "./panels/deals.js";
import { HoldingsPanel } from "./panels/holdings.js";
import { MarketPanel } from "./panels/market.js";
import { NewsPanel } from "./panels/news.js";
import { PowersPanel } from "./panels/powers.js";
import { hasUnreadPress, PressPanel } from "./panels/press.js";
import { RefereePanel } from "./panels/referee.js";
import { ResultPanel } from "./panels/result.js";
import { useSession } from "./session.js";
import { TablePanel } from "./table/panel.js";

/** @import { Session } from "./session.js" */
/** @typedef {{ id: string, label: string, Panel: ((props: any) => unknown) | null }} Tab */

/**
 * @param {Session} session
 * @param {boolean} isWide A wide page always shows the map, so it has no tab for it.
 * @returns {Tab[]}
 */
function tabsFor(session, isWide) {
  const { me, status, table } = session.seat;
  const isMaster = session.api.role === "master";
  return [
    !isWide && { id: "map", label: "Map", Panel: null },
    status.ending && { id: "result", label: "Result", Panel: ResultPanel },
    table && { id: "table", label: "Table", Panel: TablePanel },
    isMaster && { id: "referee", label: "Referee", Panel: RefereePanel },
    session.isPlaying && { id: "orders", label: "Orders", Panel: OrdersPanel },
    { id: "news", label: "News", Panel: NewsPanel },
    me && !isMaster && { id: "holdings", label: "Holdings", Panel: HoldingsPanel },
    !me && !isMaster && !table && { id: "powers", label: "Powers", Panel: PowersPanel },
    { id: "market", label: "Market", Panel: MarketPanel },
    { id: "deals", label: "Deals", Panel: DealsPanel },
    !table && { id: "press", label: "Press", Panel: PressPanel },
  ].flatMap((tab) => tab || []);
}

/** @type {(session: Session, isWide: boolean) => Tab} */
export function currentTab(session, isWide) {
  const tabs = tabsFor(session, isWide);
  return tabs.find(({ id }) => id === session.nav.tab) ?? tabs[0];
}

/** @type {(session: Session, tab: string) => boolean} */
function needsAttention(session, tab) {
  const { status, proposals, offers } = session.seat;
  if (tab === "press") return hasUnreadPress(session);
  if (tab === "referee") return session.seat.open_disputes > 0;
  if (tab === "result") return proposals.some((proposal) => proposal.can_vote);
  if (tab === "deals") return offers.length > 0;
  if (tab === "news") return session.hasUnreadNotices;
  const isAsked = Boolean(status.question || session.draft?.conflict);
  return tab === "orders" && (isAsked || proposals.some((proposal) => proposal.can_vote));
}

/** @param {{ current: string, isWide: boolean }} props */
export function TabBar({ current, isWide }) {
  const session = useSession();
  return html`<nav class="tabs dark" aria-label="Views">
    ${tabsFor(session, isWide).map(
      ({
        id,
        label,
      }) => html`<button key=${id} type="button" aria-current=${id === current ? "page" : undefined}
        onClick=${() => session.nav.showTab(id)}>
        <${Icon} name=${id} />${label}
        ${id !== current && needsAttention(session, id) && html`<span class="dot" role="img" aria-label="(new)" />`}
      </button>`,
    )}
  </nav>`;
}
