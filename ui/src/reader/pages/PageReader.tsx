import { useCallback, useEffect, useEffectEvent, useState } from "react";
import { call } from "../../api/client";
import { access } from "../../documents/passwords";
import { useStrings } from "../../i18n";
import { Skeleton } from "../../kit/Activity";
import { Button, IconButton } from "../../kit/Button";
import { FailureNote } from "../../kit/Note";
import { phone } from "../../lib/media";
import { useLoaded } from "../../lib/useLoaded";
import type { Selection } from "../asking";
import { drawings } from "../drawings";
import { onEscape } from "../escape";
import { Frame, type ViewProps } from "../Frame";
import { useReaderStrings } from "../strings";
import { Column, type Goal } from "./Column";
import { blocks, type Size } from "./geometry";
import { land } from "./landing";
import { type Mark, Sheet } from "./Sheet";
import { Thumbnails } from "./Thumbnails";
import { Unlock } from "./Unlock";
import { Unread } from "./Unread";
import { Zoom, zoomToShow } from "./Zoom";
import "./pages.css";

type Props = ViewProps & {
  selection: Selection | null;
  onSelect(selection: Selection | null): void;
  /** The passage that was asked for is not found on the pages. */
  onLost(): void;
};

/** A document as it was printed or scanned. */
export function PageReader(props: Props) {
  const { common } = useStrings();
  const { id } = props.file;
  const { data, failure, retry } = useLoaded(
    useCallback(() => call("documents.pages", access(id)), [id]),
  );
  if (data) return <Pages {...props} sizes={data.pages} />;
  if (failure?.code === "file_locked") return <Unlock id={id} onOpen={retry} />;
  return (
    <div className="reader-message">
      {!failure && <Skeleton />}
      <FailureNote failure={failure} action={<Button onClick={retry}>{common.retry}</Button>} />
    </div>
  );
}

const goalOf = ({ page, rects }: Mark): Goal => ({ page, rect: rects[0] });

function Pages(props: Props & { sizes: Size[] }) {
  const { file, place, start, page, onPage, selection, onSelect, onLost, sizes } = props;
  const { id } = file;
  const t = useReaderStrings();
  const [zoom, setZoom] = useState(1);
  const [goal, setGoal] = useState<Goal>({ page: start ?? place.page ?? 1 });
  const [found, setFound] = useState<Mark[]>([]);
  const [boxing, setBoxing] = useState(false);
  const goToPage = (to: number) => setGoal({ page: to });

  const landing = useLoaded(useCallback(() => land(place), [place]));
  const cited = landing.data ?? [];
  const arrive = useEffectEvent(() => {
    if (start !== null || place.passage === null) return;
    const [first] = cited;
    if (!first) return onLost();
    const [rect, ...others] = blocks(first.rects);
    // A whole page across a phone is too small to read.
    if (phone.get() && rect && others.length === 0) setZoom(zoomToShow(rect.width));
    setGoal({ page: first.page, rect });
  });
  useEffect(() => {
    if (landing.data || landing.failure) arrive();
  }, [landing.data, landing.failure]);

  const search = useCallback(
    async (query: string) => {
      const { hits } = await call("documents.find", { ...access(id), query });
      return hits.map(({ page, rects }): Mark => ({ kind: "match", page, rects }));
    },
    [id],
  );
  function show(matches: Mark[], current?: Mark) {
    setFound(matches.map((match) => (match === current ? { ...match, kind: "current" } : match)));
    if (current) setGoal(goalOf(current));
  }

  const marks = [...cited, ...found];
  if (selection && !("text" in selection)) {
    const rect = selection.region ?? { x: 0, y: 0, width: 1, height: 1 };
    marks.push({ kind: "region", page: selection.page, rects: [rect] });
  }

  const tools = (
    <>
      <Zoom zoom={zoom} onZoom={setZoom} />
      <IconButton
        icon={drawings.box}
        label={t.box}
        aria-pressed={boxing}
        onClick={() => {
          onSelect(null);
          setBoxing(!boxing);
        }}
      />
    </>
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of what is inside
    <div
      className="reader-content"
      onKeyDown={boxing ? onEscape(() => setBoxing(false)) : undefined}
    >
      <Frame<Mark>
        file={file}
        page={page}
        goToPage={goToPage}
        goToHeading={(index) => goToPage(file.layout.outline[index]?.page ?? page)}
        finder={{ search, show }}
        thumbnails={
          sizes.length > 1
            ? (choose) => <Thumbnails id={id} sizes={sizes} current={page} onChoose={choose} />
            : undefined
        }
        tools={tools}
      >
        <Column
          className="reader-document sheets"
          label={t.views.pages}
          sizes={sizes}
          zoom={zoom}
          gap={12}
          goal={goal}
          onPage={onPage}
        >
          {(number, size) => (
            <Sheet
              file={file}
              page={number}
              size={size}
              marks={marks.filter((mark) => mark.page === number)}
              onBox={
                boxing
                  ? (region) => {
                      setBoxing(false);
                      onSelect({ page: number, region });
                    }
                  : null
              }
            />
          )}
        </Column>
        {!boxing && !selection && file.unread_pages.includes(page) && (
          <Unread key={page} file={file} page={page} />
        )}
        {boxing && (
          <p className="box-hint" role="status">
            {t.boxHint}
          </p>
        )}
      </Frame>
    </div>
  );
}
