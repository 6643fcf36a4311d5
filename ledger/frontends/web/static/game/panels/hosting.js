// What passes between the host and the players: proposals, and invitations to a seat.

import { counted, listed } from "../../components/format.js";
import { spellTime } from "../../components/times.js";
import { html } from "../../components/view.js";
import { useCommand } from "../../lib/hooks.js";
import { ConfirmButton, CopyableLink, ErrorMessage, WithCode } from "../../widgets/basics.js";
import { disputeLink } from "../dispute/address.js";
import { useSession } from "../session.js";

/** @import { ProposalData } from "#server" */

export function Proposals() {
  const { proposals } = useSession().seat;
  return proposals.map((each) => html`<${ProposalCard} key=${each.seq} proposal=${each} />`);
}

/** A ruling, rewind or forced round that a playing host asks for. @param {{ proposal: ProposalData }} props */
export function ProposalCard({ proposal }) {
  const session = useSession();
  const { seq, silent, until, consequence, agreed, refused, answers } = proposal;
  const { me, status } = session.seat;
  const voting = useCommand();
  /** @param {boolean} agree */
  const vote = (agree) =>
    voting.run(async () => {
      const { message } = await session.api.command(`proposals/${seq}/vote`, { agree });
      session.nav.toast(message);
      await session.expectChange();
    });
  /** @type {(label: string, powers: string[]) => string} */
  const tally = (label, powers) =>
    powers.length ? ` ${label}: ${listed(powers.map((power) => session.nameOf(power)))}.` : "";
  const needs = until
    ? `It takes effect at ${spellTime(until, status.zone)}, unless ${session.nameOf(silent)} refuses or the turn is played first.`
    : `It needs ${counted(proposal.needed, "vote")} in favour${status.ending ? "" : " before the turn is played"}.${silent && ` ${session.nameOf(silent)} may vote, but is not waited for.`}`;
  const hasVoted = [...agreed, ...refused].includes(me?.power ?? "");
  const agree = consequence
    ? html`<${ConfirmButton} label="Agree" question=${consequence} onConfirm=${() => vote(true)} primary />`
    : html`<button type="button" class="button primary" onClick=${() => vote(true)}>Agree</button>`;
  return html`<div class="card urgent stack">
    <h3>${proposal.can_vote && !hasVoted ? "Your vote is asked for" : "The players are voting"}</h3>
    <p><${WithCode} text=${proposal.text} /></p>
    <p class="quiet">
      ${answers.length > 0 && html`It would answer ${answers.map((each, n) => html`${n > 0 && ", "}<a href=${disputeLink(session.api, each)}>e${each}</a>`)}. `}${needs}${tally("For", agreed)}${tally("Against", refused)}
    </p>
    <${ErrorMessage} message=${voting.error} />
    ${
      proposal.can_vote &&
      html`<div class="chips">
        ${agree}
        <button type="button" class="button" onClick=${() => vote(false)}>Refuse</button>
      </div>`
    }
  </div>`;
}

/** Only the host is sent any. */
export function Invitations() {
  const session = useSession();
  return session.seat.invitations.map(
    ({ power, player, link }) => html`<div key=${link} class="card urgent stack">
      <h3>Pass this on to ${player || "the player"}</h3>
      <${CopyableLink} label="Invitation to play ${session.nameOf(power)}" link=${link} isForOthers />
      <p class="quiet">It works once, so do not use it yourself. Every player is told when it is used.</p>
    </div>`,
  );
}
