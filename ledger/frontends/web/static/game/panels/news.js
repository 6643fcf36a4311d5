// The News tab: what happened since the viewer's last turn, and in any earlier turn.

import { EventView, eventHeading } from "../../components/event.js";
import { html, useEffect, useState, withValue } from "../../components/view.js";
import { useData } from "../../lib/hooks.js";
import { Loading, WithCode } from "../../widgets/basics.js";
import { AllDisputes, DisputeCard } from "../dispute/cards.js";
import { Decisions } from "../orders/decisions.js";
import { ReceiptLink } from "../orders/receipt.js";
import { useSession } from "../session.js";

/** @import { Line } from "#server" */

/** @type {Record<string, { label: string, keeps: (line: Line) => boolean }>} */
const FILTERS = {
  mine: { label: "About me", keeps: (line) => Boolean(line.concerns_reader) && !line.routine },
  main: { label: "Everyone", keeps: (line) => !line.routine },
  all: { label: "Every detail", keeps: () => true },
};

export function NewsPanel() {
  const session = useSession();
  const { api, seat } = session;
  const { me, status } = seat;
  const [turn, setTurn] = useState("");
  const [filter, setFilter] = useState(me ? "mine" : "main");
  /** @type {{ data?: { lines: Line[] } | null, error?: string }} */
  const earlier = useData(
    async () => (turn ? api.get("events", { turn }) : null),
    [turn, seat.event],
  );
  const [readBefore] = useState(session.lastNoticeRead);
  useEffect(() => session.noteNoticesRead(), [seat.event]);
  /** @param {{ seq: number, turn: number }} event */
  const isFresh = (event) => event.seq > readBefore || event.turn >= status.turn - 1;
  const notices = seat.news.notices.filter(isFresh).reverse();
  const isNotice = (/** @type {number} */ seq) => notices.some((notice) => notice.seq === seq);
  const disputes = seat.disputes.filter(({ answered_by }) => !answered_by || isNotice(answered_by));
  const lines = turn ? earlier.data?.lines : seat.news.lines.filter(({ seq }) => !isNotice(seq));
  const shown = lines?.filter(FILTERS[filter].keeps);
  const [unread, read] = [true, false].map((isNew) =>
    notices.filter(({ seq }) => seq > readBefore === isNew),
  );

  return html`<div class="stack">
    <h2>${status.turn > 1 || status.stage > 1 ? "What happened" : "The game begins"}</h2>
    <${Decisions} />
    ${disputes.map((dispute) => html`<${DisputeCard} key=${dispute.seq} dispute=${dispute} />`)}
    <${Notices} title="New, for everyone" lines=${unread} />
    ${seat.news.summary.length > 0 && html`<ul class="card headlines">${seat.news.summary.map((text) => html`<li><${WithCode} text=${text} /></li>`)}</ul>`}
    <${Notices} title="For everyone" lines=${read} />
    <div class="row">
      <select class="grow" aria-label="Turn" value=${turn} onChange=${withValue(setTurn)}>
        <option value="">Latest</option>
        ${Array.from({ length: status.turn }, (_, n) => html`<option value=${status.turn - n}>Turn ${status.turn - n}</option>`)}
      </select>
      <select class="grow" aria-label="Events to show" value=${filter} onChange=${withValue(setFilter)}>
        ${Object.entries(FILTERS).map(([id, { label }]) => (me || id !== "mine") && html`<option value=${id}>${label}</option>`)}
      </select>
      <a class="button" href=${api.url("replay")}>Replay</a>
    </div>
    ${shown ? html`<${EventList} lines=${shown} />` : html`<${Loading} error=${earlier.error} />`}
    <${AllDisputes} />
    <${ReceiptLink} />
  </div>`;
}

/** No filter hides these. @param {{ title: string, lines: Line[] }} props */
function Notices({ title, lines }) {
  if (!lines.length) return null;
  return html`<section class="card notices" aria-label=${title}>
    <${EventList} lines=${lines} title=${title} />
  </section>`;
}

/** With a `title`, the events are not headed by their stages. @param {{ lines: Line[], title?: string }} props */
function EventList({ lines, title }) {
  const { atlas, nav } = useSession();
  const [opened, setOpened] = useState(0);
  if (!lines.length) return html`<p class="quiet">Nothing to report.</p>`;
  const heading = (/** @type {Line} */ line) => title ?? eventHeading(atlas, line);
  /** @param {Line} line */
  function toggle(line) {
    const isOpening = line.seq !== opened;
    setOpened(isOpening ? line.seq : 0);
    nav.mark(isOpening ? { selected: line.areas?.filter((area) => area in atlas.areas) } : {});
  }
  return html`<ol class="events">
    ${lines.map(
      (line, index) => html`<li key=${line.seq}>
        ${(index === 0 || heading(lines[index - 1]) !== heading(line)) && html`<h3>${heading(line)}</h3>`}
        <${EventRow} line=${line} isOpen=${line.seq === opened} onToggle=${() => toggle(line)} />
      </li>`,
    )}
  </ol>`;
}

/** @param {{ line: Line, isOpen: boolean, onToggle: () => void }} props */
function EventRow({ line, isOpen, onToggle }) {
  const session = useSession();
  const { nav, api } = session;
  /** On a phone the map takes half of the panel's room as the event opens. @param {Element | null} row */
  const keepInView = (row) =>
    requestAnimationFrame(() => row?.scrollIntoView({ block: "nearest" }));
  /** @param {{ currentTarget: Element }} event */
  const open = ({ currentTarget }) => {
    onToggle();
    keepInView(currentTarget.parentElement);
  };
  const dispute = () => nav.showModal({ kind: "dispute", event: line.seq });
  return html`<div class="disputable">
    <${EventView} line=${line} isOpen=${isOpen} onToggle=${open}>
    ${
      isOpen &&
      html`<div class="row">
        <button type="button" class="button small" onClick=${() => nav.explain(`e${line.seq}`)}>Why?</button>
        <a class="button small" href="${api.url("replay")}#e${line.seq}">See in the replay</a>
      </div>`
    }
    <//>
    ${session.canDispute && html`<button type="button" class="link" aria-label="Dispute e${line.seq}" onClick=${dispute}>Dispute</button>`}
  </div>`;
}
