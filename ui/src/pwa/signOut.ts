import { forgetCopy } from "./copy";
import { forgetDrafts } from "./LocalDrafts";

/** Erases what this browser holds of the workspace. A share that waits is the user's own, and stays. */
export async function forgetWorkspace() {
  forgetDrafts(localStorage);
  await forgetCopy();
}

/** For a browser that the runtime no longer knows. */
export async function signOut() {
  await forgetWorkspace();
  // Pairing needs HTTPS. Elsewhere the page stays, and says how to sign in.
  if (location.protocol === "https:" && location.pathname !== "/pair") location.replace("/pair");
}
