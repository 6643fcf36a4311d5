// The powers: who plays each, how much land it holds, and whether the game waits for it.

import { Icon } from "../../components/icons.js";
import { PowerCard } from "../../components/panels.js";
import { spellTime } from "../../components/times.js";
import { html } from "../../components/view.js";
import { waitSummary } from "../header.js";
import { useSession } from "../session.js";
import { Absences } from "./absences.js";

/** @import { Power, SeatData, Status } from "#server" */

const AWAY = { delay: "Away", bot: "Away: bot", friend: "Away: friend" };

/** @type {(power: Power, status: Status) => { icon: string, words: string }} */
function progressOf({ power, playing, bot }, status) {
  if (status.ending?.winners.includes(power)) return { icon: "result", words: "Winner" };
  if (!playing) return { icon: "close", words: "Out" };
  if (status.ending || status.pace === "action") return { icon: "", words: "" };
  if (status.away[power] && (status.away[power].cover !== "delay" || !status.filed.includes(power)))
    return { icon: "clock", words: AWAY[status.away[power].cover] };
  if (status.waiting_for.includes(power)) return { icon: "clock", words: "Thinking" };
  if (status.holding.includes(power)) return { icon: "clock", words: "Wants time" };
  if (status.absent.includes(power)) return { icon: "subtract", words: "Absent" };
  if (status.filed_ahead.includes(power)) return { icon: "check", words: "Filed ahead" };
  return { icon: "check", words: bot || status.filed.includes(power) ? "Ready" : "Not needed" };
}

export function PowerCards() {
  const { powers, status, me } = useSession().seat;
  return html`<ul class="power-cards" aria-label="Powers">
    ${powers.map((each) => {
      const { icon, words } = progressOf(each, status);
      const player =
        each.power === me?.power ? "You" : each.player || (each.bot ? "Bot" : "Player");
      return html`<${PowerCard} key=${each.power} standing=${each}>
        <small class="row progress"><span class="grow one-line">${player}</span><${Icon} name=${icon} />${words}</small>
      <//>`;
    })}
  </ul>`;
}

/** What the round waits for besides the players, or until when it waits for them. @param {SeatData} seat */
export function waitDetails({ status, plays_at }) {
  const { ending, paused, beacon, rerun, deadline, holding } = status;
  if (ending || status.pace === "action") return "";
  if (paused) return "No turn is played while the game is paused. Orders are still taken.";
  if (rerun) return "The turn was rewound, and will be played again with the same orders.";
  if (beacon) {
    return `The orders are locked. The dice come from round ${beacon.round} of the beacon, due ${spellTime(beacon.due_at, status.zone)}. ${beacon.problem}`;
  }
  if (plays_at)
    return `The turn is played at ${spellTime(plays_at, status.zone)}. Orders can be changed until then.`;
  const due = deadline
    ? `Orders are due by ${spellTime(deadline, status.zone)}.`
    : "There is no deadline.";
  if (!holding.includes("referee")) return due;
  const until =
    status.held_until && `, until a ruling or ${spellTime(status.held_until, status.zone)}`;
  return `${due} A dispute keeps the turn from being played early${until}.`;
}

export function PowersPanel() {
  const session = useSession();
  return html`<div class="stack">
    <p><strong>${waitSummary(session)}.</strong> ${waitDetails(session.seat)}</p>
    <${Absences} />
    <${PowerCards} />
  </div>`;
}
