import { useCallback, useEffect, useEffectEvent, useState } from "react";
import { call } from "../../api/client";
import type { Highlight } from "../../api/generated";
import { report } from "../../kit/toasts";
import { Frame, type ViewProps } from "../Frame";
import { useReaderStrings } from "../strings";
import type { Tone } from "./marked";
import { Passages } from "./Passages";
import { findHeading, findPage, findWords, type TextMatch } from "./seek";
import "./text.css";

const BATCH = 500;

async function* passagesOf(id: string, signal?: AbortSignal) {
  for (let from = 1; !signal?.aborted; from += BATCH) {
    const { passages } = await call("documents.read", { id, from, limit: BATCH });
    yield* passages;
    if (passages.length < BATCH) return;
  }
}

type Goal = { visit: number; passage: number; tone: Tone | null; heading?: Highlight };

/** A document as the text that was read from it, which is what a model is shown. */
export function TextReader({ file, place, start, page, onPage }: ViewProps) {
  const t = useReaderStrings();
  const { id, layout } = file;
  const [quoted] = place.highlights;
  const wanted = start ?? (place.passage === null ? place.page : null);
  const [goal, setGoal] = useState<Goal | null>(
    wanted
      ? null
      : { visit: 0, passage: quoted?.passage ?? place.passage ?? 1, tone: quoted ? "quote" : null },
  );
  const [found, setFound] = useState<Array<Highlight & { tone: Tone }>>([]);

  const go = (next: Omit<Goal, "visit">) =>
    setGoal((old) => ({ ...next, visit: (old?.visit ?? 0) + 1 }));
  const goTo = (to: Highlight | null) =>
    to && go({ passage: to.passage, tone: to.end > to.start ? "goal" : null, heading: to });
  const goToPage = (to: number) => findPage(passagesOf(id), to).then(goTo, report);
  const open = useEffectEvent(goToPage);
  useEffect(() => {
    if (wanted) void open(wanted);
  }, [wanted]);

  const search = useCallback(
    (query: string, signal: AbortSignal) => findWords(passagesOf(id, signal), query),
    [id],
  );
  function show(matches: TextMatch[], current?: TextMatch) {
    const toneOf = (match: TextMatch): Tone => (match === current ? "current" : "match");
    setFound(
      matches.flatMap((match) => match.spans.map((span) => ({ ...span, tone: toneOf(match) }))),
    );
    const [first] = current?.spans ?? [];
    if (first) go({ passage: first.passage, tone: "current" });
  }

  if (file.passages === 0) return <p className="reader-message hint">{t.noText}</p>;
  const highlights = [
    ...place.highlights.map((span) => ({ ...span, tone: "quote" as const })),
    ...found,
  ];
  if (goal?.heading) highlights.push({ ...goal.heading, tone: "goal" });
  return (
    <Frame<TextMatch>
      file={file}
      page={page}
      goToPage={goToPage}
      goToHeading={(index) => findHeading(passagesOf(id), layout.outline, index).then(goTo, report)}
      finder={{ search, show }}
    >
      {goal && (
        <Passages
          key={goal.visit}
          file={file}
          goal={goal}
          highlights={highlights}
          nearest={quoted ? null : place.passage}
          onPage={onPage}
        />
      )}
    </Frame>
  );
}
