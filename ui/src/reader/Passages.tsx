import { Fragment, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { Button } from "../kit/Button";
import { Marked } from "../kit/Marked";
import { FailureNote } from "../kit/Note";
import type { Place } from "./reading";
import { usePassages } from "./usePassages";

export function Passages({ place, total }: { place: Place; total: number }) {
  const t = useStrings();
  const cited = place.highlights[0]?.passage ?? place.passage;
  const { passages, failure, retry, earlier, later } = usePassages(
    place.document,
    cited ?? 1,
    total,
  );
  const area = useRef<HTMLDivElement>(null);
  const anchor = useRef<{ element: HTMLElement; top: number }>(null);

  // First go to the cited words. After that, keep the text still when more is put above it,
  // which WebKit does not do by itself.
  useLayoutEffect(() => {
    const view = area.current;
    const element = view?.querySelector<HTMLElement>(".passage");
    if (!view || !element || !passages) return;
    if (anchor.current) {
      view.scrollTop += anchor.current.element.offsetTop - anchor.current.top;
    } else {
      const target =
        view.querySelector("mark") ?? view.querySelector<HTMLElement>("[data-nearest]");
      if (target) view.scrollTop = target.offsetTop - view.clientHeight / 3;
    }
    anchor.current = { element, top: element.offsetTop };
  }, [passages]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={area} className="scroll passages" tabIndex={0}>
      {!passages && !failure && <Skeleton />}
      {earlier && <More key={passages?.[0]?.number} label={t.reader.earlier} load={earlier} />}
      {passages?.map(({ number, page, text }, index) => (
        <Fragment key={number}>
          {page !== null && page !== passages[index - 1]?.page && (
            <h3 className="page-divider eyebrow">{t.common.page(page)}</h3>
          )}
          <span
            className="passage"
            data-nearest={(place.highlights.length === 0 && number === cited) || undefined}
          >
            <Marked text={text} spans={place.highlights.filter((h) => h.passage === number)} />
          </span>
        </Fragment>
      ))}
      <FailureNote
        failure={failure}
        action={retry && <Button onClick={retry}>{t.common.retry}</Button>}
      />
      {later && (
        <More key={`after ${passages?.at(-1)?.number}`} label={t.reader.later} load={later} />
      )}
    </div>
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
