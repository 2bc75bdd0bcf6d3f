import { invalidate } from "../api/cache";
import { call } from "../api/client";
import type { Document, Rect, Whole } from "../api/generated";
import { transport } from "../api/transport";
import { draftOf } from "../chat/drafts";
import { access } from "../documents/passwords";
import { phone } from "../lib/media";
import { navigate, paths, route } from "../lib/route";
import { closeReader, keepReaderAt } from "./reading";

/** Words of a document, or a part of a page. Without a region, it is the whole page. */
export type Selection = { text: string; page: number | null } | { page: number; region?: Rect };

/** Enough for a vision model to read small print. */
const PICTURE_WIDTH = 1400;

/** The chat beside the reader, or a new one. */
export function chatBeside() {
  const from = route.get();
  const conversation = from.page === "chat" ? from.conversation : undefined;
  const place = { conversation, project: "project" in from ? from.project : undefined };
  const { keeper, model } = draftOf(place);
  return { from, place, keeper, model };
}

/** Asks in that chat. What is typed in its composer stays. */
export async function askInChat(text: string, attachments: string[], whole?: Whole) {
  const { from, place, keeper, model } = chatBeside();
  // Sending erases the stored draft, so it is fetched first and saved again afterwards.
  await keeper.load();
  const turn = await call("chat.send", { ...place, text, attachments, whole, model: model.get() });
  const unsent = keeper.draft.get().attachments.filter((id) => !attachments.includes(id));
  keeper.edit({ attachments: unsent });
  invalidate("conversations", turn.conversation);
  if (route.get() !== from) return;
  // On a phone the reader would cover the answer.
  if (phone.get()) closeReader();
  if (place.conversation) return;
  if (from.page === "chat") keeper.moveTo(draftOf({ conversation: turn.conversation }).keeper);
  model.set(undefined);
  keepReaderAt(paths.chat(turn.conversation));
  navigate(paths.chat(turn.conversation));
}

/** Asks about a picture of a page, or of a part of it, which goes to a model that takes images. */
export async function askAboutPicture(
  text: string,
  file: Document,
  part: { page: number; region?: Rect },
  alongside: string[],
) {
  const wanted = { ...access(file.id), ...part, width: PICTURE_WIDTH };
  const rendered = await call("documents.render", wanted);
  const name = `${file.name.replace(/\.\w+$/, "")}-p${part.page}`;
  // The runtime holds a rendered picture only for a moment, so it is stored like any upload.
  const { blob } = await transport.upload(
    new File([await transport.download(rendered.blob)], name),
  );
  const added = await call("documents.add", { uploads: [{ blob, name }], attachment: true });
  await askInChat(text, [...alongside, ...added.documents.map(({ id }) => id)]);
}
