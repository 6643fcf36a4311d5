// Who a browser will join as, with a way out for someone who has borrowed it.

import { html } from "../components/view.js";
import { useCommand } from "../lib/hooks.js";
import { request } from "../lib/http.js";
import { ConfirmButton, ErrorMessage } from "../widgets/basics.js";

/** @param {{ name: string }} props */
export function SignedInAs({ name }) {
  const { run, error } = useCommand();
  const signOut = () =>
    run(async () => {
      await request("DELETE", "/api/me/session", {});
      location.reload();
    });
  return html`<p>You join as <strong>${name}</strong>, so this game goes under My games and in your record.</p>
    <${ConfirmButton} label="I am not ${name}" onConfirm=${signOut}
      question="${name} will be signed out of this browser, and will need their link to come back." />
    <${ErrorMessage} message=${error} />`;
}
