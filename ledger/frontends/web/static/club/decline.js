// Declining a rematch, from My games or from the game's own menu.

import { html } from "../components/view.js";
import { useCommand } from "../lib/hooks.js";
import { request } from "../lib/http.js";
import { forgetSeat } from "../lib/seats.js";
import { ConfirmButton, ErrorMessage } from "../widgets/basics.js";

/** @param {{ game: string, power: string, onDone: () => void }} props */
export function DeclineButton({ game, power, onDone }) {
  const { run, error } = useCommand();
  const url = `/api/games/${encodeURIComponent(game)}/decline?as=${encodeURIComponent(power)}`;
  const decline = () =>
    run(async () => {
      await request("POST", url, {});
      forgetSeat(game, power);
      onDone();
    });
  return html`<${ConfirmButton} label="Decline the rematch" onConfirm=${decline}
      question="A bot will take your seat, and the game will not count in your record." />
    <${ErrorMessage} message=${error} />`;
}
