import type { Citation, Document, Highlight, Hit } from "../api/generated";
import { route } from "../lib/route";
import { createStore } from "../lib/store";

/** A place in a document. `visit` differs each time, so opening it again scrolls back to it. */
export type Place = {
  visit: number;
  document: string;
  name: string;
  passage: number | null;
  page: number | null;
  highlights: Highlight[];
  citation?: Citation;
};

export const reading = createStore<Place | null>(null);
export const closeReader = () => reading.set(null);
route.subscribe(closeReader);

let visits = 0;
const open = (place: Omit<Place, "visit">) => reading.set({ ...place, visit: ++visits });

export function openDocument({ id, name }: Document) {
  open({ document: id, name, passage: null, page: null, highlights: [] });
}

export function openHit({ document, name, passage, page, matches }: Hit) {
  open({
    document,
    name,
    passage,
    page,
    highlights: matches.map((span) => ({ ...span, passage })),
  });
}

export function openCitation(citation: Citation) {
  const { document, name, passage, page, highlights } = citation;
  if (document) open({ document, name: name ?? "", passage, page, highlights, citation });
}
