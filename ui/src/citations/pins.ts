import type { Citation } from "../api/generated";

export type PinState = "pending" | "verified" | "unverified" | "sourceless";
export type Pin = { number: number; state: PinState; citation: Citation | null };

/**
 * Gives each use of a marker its pin, and each citation its entry under the answer. Numbers follow
 * the markers' first use, so they stay as they were when the citations arrive (null until then).
 */
export function resolvePins(markers: readonly string[], citations: readonly Citation[] | null) {
  const order = [...new Set([...markers, ...(citations ?? []).map(({ marker }) => marker)])];
  const pin = (marker: string, citation: Citation | null): Pin => ({
    number: order.indexOf(marker) + 1,
    state: citations ? stateOf(citation) : "pending",
    citation,
  });
  const citationsOf = (marker: string) => citations?.filter((c) => c.marker === marker) ?? [];

  const uses = new Map<string, number>();
  const pins = markers.map((marker) => {
    const use = uses.get(marker) ?? 0;
    uses.set(marker, use + 1);
    const candidates = citationsOf(marker);
    return pin(marker, candidates[use] ?? candidates.at(-1) ?? null);
  });
  const sources = order.flatMap((marker) => citationsOf(marker).map((c) => pin(marker, c)));
  return { pins, sources };
}

function stateOf(citation: Citation | null): PinState {
  if (!citation?.document) return "sourceless";
  return citation.verified ? "verified" : "unverified";
}
