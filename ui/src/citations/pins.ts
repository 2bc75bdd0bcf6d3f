import type { Citation } from "../api/generated";

export type PinState = "pending" | "verified" | "unverified" | "sourceless";
export type Pin = { number: number; state: PinState; citation: Citation | null };

/**
 * Gives each use of a marker its pin, and each citation its entry under the answer. Numbers go by
 * first use: one for each marker while `citations` is null, then one for each quote.
 */
export function resolvePins(markers: readonly string[], citations: readonly Citation[] | null) {
  const numbers = new Map<Citation | string, number>();
  const pin = (marker: string, citation: Citation | null): Pin => {
    const number = numbers.get(citation ?? marker) ?? numbers.size + 1;
    numbers.set(citation ?? marker, number);
    return { number, state: citations ? stateOf(citation) : "pending", citation };
  };

  const uses = new Map<string, number>();
  const pins = markers.map((marker) => {
    const use = uses.get(marker) ?? 0;
    uses.set(marker, use + 1);
    const candidates = citations?.filter((citation) => citation.marker === marker) ?? [];
    return pin(marker, candidates[use] ?? candidates.at(-1) ?? null);
  });
  const sources = (citations ?? []).map((citation) => pin(citation.marker, citation));
  return { pins, sources: sources.sort((a, b) => a.number - b.number) };
}

function stateOf(citation: Citation | null): PinState {
  if (!citation?.document) return "sourceless";
  return citation.verified ? "verified" : "unverified";
}
