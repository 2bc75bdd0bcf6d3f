import type { Failure } from "../api/failure";
import type { Share } from "../api/transport";
import { draftOf } from "../chat/drafts";
import { navigate, paths } from "../lib/route";
import { appended, textOf } from "./text";

/** These say nothing against the share, which may well go in at the next try. */
const PASSING: Array<Failure["code"]> = [
  "runtime_unreachable",
  "unauthorized",
  "storage",
  "storage_damaged",
];

export const isEmpty = (share: Share) => !textOf(share) && !share.files;

/** Adds a share to the new chat's draft. Its source keeps a copy until the runtime has it. */
export async function putInDraft(share: Share) {
  const { keeper, intake } = draftOf({});
  navigate(paths.newChat());
  await keeper.load();
  keeper.edit({ text: appended(keeper.draft.get().text, textOf(share)) });
  const failures = share.files ? await intake.add(share.files) : [];
  const saved = await keeper.flush();
  if (saved && !failures.some(({ code }) => PASSING.includes(code))) share.done();
}
