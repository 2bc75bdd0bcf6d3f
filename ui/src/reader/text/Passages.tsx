import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Document, Highlight } from "../../api/generated";
import { useDocumentStrings } from "../../documents/strings";
import { useStrings } from "../../i18n";
import { Skeleton } from "../../kit/Activity";
import { Button } from "../../kit/Button";
import { FailureNote } from "../../kit/Note";
import { useReaderStrings } from "../strings";
import type { Tone } from "./marked";
import { type Form, Piece } from "./Piece";
import { joinSpans, toPieces } from "./pieces";
import { usePassages } from "./usePassages";

type Props = {
  file: Document;
  /** The passage to open at, and the highlight in it to show if there is one. */
  goal: { passage: number; tone: Tone | null };
  highlights: Array<Highlight & { tone: Tone }>;
  /** The passage that is nearest to a quote which was not found. */
  nearest: number | null;
  onPage(page: number): void;
};

/** Plain text and source code are shown as they are. Everything else is read into Markdown. */
function formOf({ name, pages, layout }: Document): Form {
  if (/\.(md|markdown)$/i.test(name)) return "authored";
  const structured = pages !== null || layout.outline.length > 0;
  return structured || /\.(x?html?|rtf|docx|csv|tsv|tab)$/i.test(name) ? "extracted" : "plain";
}

export function Passages({ file, goal, highlights, nearest, onPage }: Props) {
  const t = useReaderStrings();
  const { common } = useStrings();
  const name = useDocumentStrings().one[file.layout.unit];
  const { batches, first, last, failure, retry, earlier, later } = usePassages(
    file.id,
    goal.passage,
    file.passages,
  );
  const area = useRef<HTMLElement>(null);
  const anchor = useRef<{ element: HTMLElement; top: number }>(null);
  /** Where this code scrolled to. Only the user's own scrolling changes the current page. */
  const placed = useRef(0);
  const apart = goal.tone ? nearest : goal.passage;
  const pieces = toPieces(batches ?? [], apart === 1 && nearest === null ? null : apart);

  // First go to the goal. After that, keep the text still when more is put above it, which WebKit
  // does not do by itself.
  const settle = useEffectEvent((view: HTMLElement) => {
    const top = (element: Element) =>
      element.getBoundingClientRect().top - view.getBoundingClientRect().top + view.scrollTop;
    const element = view.querySelector<HTMLElement>(".passage");
    if (!element) return;
    if (anchor.current) {
      view.scrollTop += top(anchor.current.element) - anchor.current.top;
    } else {
      const piece = view.querySelector<HTMLElement>("[data-goal]");
      const words = piece?.querySelector(`[data-tone="${goal.tone}"]`);
      const lead = words && goal.tone !== "goal" ? view.clientHeight / 3 : 48;
      if (piece && (words || goal.passage > 1)) view.scrollTop = top(words ?? piece) - lead;
      words?.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (piece?.dataset.page) onPage(Number(piece.dataset.page));
    }
    placed.current = view.scrollTop;
    anchor.current = { element, top: top(element) };
  });
  useLayoutEffect(() => {
    if (area.current && batches) settle(area.current);
  }, [batches]);

  function onScroll(view: HTMLElement) {
    if (view.scrollTop === placed.current) return;
    placed.current = -1;
    const line = view.scrollTop + Math.min(view.scrollTop, view.clientHeight / 3);
    const all = Array.from(view.querySelectorAll<HTMLElement>("[data-page]"));
    const current = all.findLast((piece) => piece.offsetTop <= line) ?? all[0];
    if (current) onPage(Number(current.dataset.page));
  }

  return (
    <section
      ref={area}
      className="reader-document scroll passages"
      aria-label={t.views.text}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={(event) => onScroll(event.currentTarget)}
    >
      {!batches && !failure && <Skeleton />}
      {earlier && <More key={`before ${first}`} label={t.earlier} load={earlier} />}
      {pieces.map((piece, index) => {
        const { number, page } = piece[0] ?? { number: 0, page: null };
        return (
          <div key={number}>
            {page !== null && page !== pieces[index - 1]?.[0]?.page && (
              <p className="page-divider eyebrow">{name(page)}</p>
            )}
            <div
              className="passage"
              data-page={page ?? undefined}
              data-goal={piece.some((passage) => passage.number === goal.passage) || undefined}
              data-nearest={number === nearest || undefined}
            >
              <Piece
                text={piece.map(({ text }) => text).join("")}
                spans={joinSpans(piece, highlights)}
                form={formOf(file)}
              />
            </div>
          </div>
        );
      })}
      <FailureNote
        failure={failure}
        action={retry && <Button onClick={retry}>{common.retry}</Button>}
      />
      {later && <More key={`after ${last}`} label={t.later} load={later} />}
    </section>
  );
}

/** Loads by itself as it comes near, and stays a button for trying again after a failure. */
function More({ label, load }: { label: string; load(): void }) {
  const button = useRef<HTMLButtonElement>(null);
  const onNear = useEffectEvent(load);
  useEffect(() => {
    if (!button.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && onNear(),
      { root: button.current.parentElement, rootMargin: "400px" },
    );
    observer.observe(button.current);
    return () => observer.disconnect();
  }, []);
  return (
    <Button ref={button} look="quiet" onClick={load}>
      {label}
    </Button>
  );
}
