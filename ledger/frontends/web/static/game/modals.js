// The game page's dialogs: the menu, the powers, the map's key and index, `why` and disputes.

import { ClubMenu } from "../club/menu.js";
import { MapKey } from "../components/map-controls.js";
import { Dialog } from "../components/parts.js";
import { html, useState, withValue } from "../components/view.js";
import { useCommand, useData } from "../lib/hooks.js";
import { forgetSeat, knownSeats, pageOf } from "../lib/seats.js";
import { ConfirmButton, CopyableLink, ErrorMessage } from "../widgets/basics.js";
import { NoticeUrls } from "../widgets/notices.js";
import { setProgress } from "./guide/lessons.js";
import { ownTerritories } from "./map-view.js";
import { AwayDialog } from "./panels/absences.js";
import { PowersPanel } from "./panels/powers.js";
import { RecordLinks } from "./panels/result.js";
import { OddsDialog, RulesDialog } from "./reference.js";
import { useSession } from "./session.js";
import { WhatIfDialog } from "./whatif/panel.js";
import { SandboxDialog } from "./whatif/sandbox.js";
import { DisputeDialog, WhyDialog } from "./why.js";

/** @typedef {{ onClose: () => void }} ModalProps */

export function Modals() {
  const { nav } = useSession();
  if (!nav.modal) return null;
  const { kind, ...props } = nav.modal;
  return html`<${MODALS[kind]} ...${props} onClose=${() => nav.showModal(null)} />`;
}

/** @param {ModalProps} props */
function Menu({ onClose }) {
  const session = useSession();
  const { api, nav, seat } = session;
  const [link, setLink] = useState("");
  const { run, error } = useCommand();
  /** @type {{ data?: { link: string } }} */
  const { data: spectators } = useData(() => api.get("spectators"), []);
  const otherPages = knownSeats().filter(
    ({ game, role }) => game === api.game && role !== api.role,
  );
  const replaceLink = () => run(async () => setLink((await api.post("link", {})).link));
  const signOut = () =>
    run(async () => {
      await session.draft?.save();
      await api.delete("session");
      forgetSeat(api.game, api.role);
      location.assign("/");
    });
  function showGuide() {
    onClose();
    setProgress(session, []);
    nav.showTab("map");
  }
  return html`<${Dialog} title=${api.game} onClose=${onClose}>
    <div class="chips fill">
      <button type="button" class="button" onClick=${() => nav.showModal({ kind: "rules" })}>Rules and costs</button>
      ${session.isPlaying && html`<button type="button" class="button" onClick=${showGuide}>Start the guide</button>`}
      ${session.isPlaying && !seat.is_friend && html`<button type="button" class="button" onClick=${() => nav.showModal({ kind: "away" })}>Go away for a time</button>`}
      ${api.role !== "public" && html`<button type="button" class="button" onClick=${() => nav.showModal({ kind: "notices" })}>Notices</button>`}
    </div>
    <${RecordLinks} />
    <${ClubMenu} api=${api} />
    ${otherPages.map((other) => html`<a class="button" href=${pageOf(other)}>${other.label}</a>`)}
    ${spectators && html`<${CopyableLink} label="Link for spectators" link=${spectators.link} isForOthers />`}
    ${
      api.role !== "public" &&
      !seat.is_friend &&
      html`<h3>Your private link</h3>
        <p class="quiet">Whoever has it can act as you. If it gets out, or you have lost it, replace it.</p>
        ${link && html`<${CopyableLink} label="Your new link: keep it safe" link=${link} />`}
        <div class="chips fill">
        <${ConfirmButton} label="Replace my link" onConfirm=${replaceLink}
          question="The old link will stop working, and other devices will be signed out of this game. A friend who stands in loses their link, and you must enter this game’s URLs for notices again." />
        <${ConfirmButton} label="Sign out" onConfirm=${signOut}
          question="You will need your private link to come back." />
        </div>
        <${ErrorMessage} message=${error} />`
    }
    <h3>Fair play</h3>
    ${seat.trust.map((line) => html`<p class="quiet">${line}</p>`)}
  <//>`;
}

/** @param {ModalProps} props */
function Powers({ onClose }) {
  return html`<${Dialog} title="Who is waited for" onClose=${onClose}><${PowersPanel} /><//>`;
}

/** Reaches any area without a pointer. @param {ModalProps} props */
function AreaFinder({ onClose }) {
  const session = useSession();
  const [query, setQuery] = useState("");
  const { lit } = session.nav.marks;
  const all = new Set([...ownTerritories(session), ...Object.keys(session.atlas.areas).sort()]);
  const wanted = query.trim().toLowerCase();
  const found = (lit?.length ? lit : [...all]).filter((area) =>
    area.toLowerCase().includes(wanted),
  );
  /** @param {string} area */
  function pick(area) {
    onClose();
    // After the dialog has given its focus back, so that the area's sheet can take it.
    setTimeout(() => session.nav.pick(area));
  }
  /** @param {Event} event */
  function pickBest(event) {
    event.preventDefault();
    if (found.length) pick(found.find((area) => area.toLowerCase() === wanted) ?? found[0]);
  }
  return html`<${Dialog} title="Find an area" onClose=${onClose}>
    <form onSubmit=${pickBest}>
      <input type="search" aria-label="Name of the area" autofocus autocomplete="off"
        onInput=${withValue(setQuery)} />
    </form>
    <div class="chips">
      ${found.map((area) => html`<button key=${area} type="button" class="button small" onClick=${() => pick(area)}>${area}</button>`)}
    </div>
    <p class="quiet" role="status">${!found.length && "No area has that name."}</p>
  <//>`;
}

/** @param {ModalProps} props */
function Notices({ onClose }) {
  const { api } = useSession();
  /** @type {(route: string, label: string) => unknown} */
  const urls = (route, label) =>
    html`<${NoticeUrls} label=${label} address=${(/** @type {string} */ rest) => api.url(route + rest)} />`;
  const forMaster = html`<h3>The group's channel</h3>
    <p>It is told what is public: each turn, whom the game waits for, and the result.</p>
    ${urls("channel", "Send the group's notices to")}
    <h3>Your own</h3>`;
  return html`<${Dialog} title="Notices" onClose=${onClose}>
    ${api.role === "master" ? forMaster : html`<p>Be told when it is your go, when the deadline is near, and when press or a vote waits for you. A notice never holds a message's text.</p>`}
    ${urls("notices", "Send my notices to")}
  <//>`;
}

const MODALS = {
  away: AwayDialog,
  dispute: DisputeDialog,
  find: AreaFinder,
  key: MapKey,
  menu: Menu,
  notices: Notices,
  odds: OddsDialog,
  powers: Powers,
  rules: RulesDialog,
  sandbox: SandboxDialog,
  whatif: WhatIfDialog,
  why: WhyDialog,
};
