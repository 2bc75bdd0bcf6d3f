import { call } from "../../api/client";
import { access } from "../../documents/passwords";
import type { Place } from "../reading";
import { blocks } from "./geometry";
import { asPrinted, sentenceAround } from "./printed";
import type { Mark } from "./Sheet";

/** What to mark on the pages for a citation or a search result. Empty if it is not found there. */
export async function land({
  document,
  page,
  passage,
  highlights,
  citation,
}: Place): Promise<Mark[]> {
  if (page === null || passage === null) return [];
  const locate = async (text: string) =>
    (await call("documents.locate", { ...access(document), page, passage, text })).places;
  if (citation?.verified) {
    return (await locate(citation.quote)).map((place) => ({ kind: "quote", ...place }));
  }

  const { passages } = await call("documents.read", { id: document, from: passage, limit: 1 });
  const text = passages[0]?.text ?? "";
  const [match] = highlights;
  const places = await locate(asPrinted(match ? sentenceAround(text, match) : text));
  return places.map(({ page, rects }) =>
    citation ? { kind: "nearest", page, rects: blocks(rects) } : { kind: "quote", page, rects },
  );
}
