import { Button, IconButton } from "../../kit/Button";
import { drawings } from "../drawings";
import { useReaderStrings } from "../strings";

const STEPS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];

/** The zoom, up to double, at which this share of a page's width is still all in view. */
export const zoomToShow = (share: number) =>
  STEPS.findLast((zoom) => zoom <= 2 && zoom * share <= 1) ?? 1;

export function Zoom({ zoom, onZoom }: { zoom: number; onZoom(zoom: number): void }) {
  const t = useReaderStrings();
  // Not `disabled` at either end, which would drop the keyboard's focus.
  const step = (to?: number) => ({ "aria-disabled": !to, onClick: () => to && onZoom(to) });
  return (
    <>
      <IconButton
        icon={drawings.minus}
        label={t.zoomOut}
        {...step(STEPS.findLast((to) => to < zoom))}
      />
      <Button look="quiet" className="zoom-level" title={t.fit} onClick={() => onZoom(1)}>
        {zoom * 100}%
      </Button>
      <IconButton icon="plus" label={t.zoomIn} {...step(STEPS.find((to) => to > zoom))} />
    </>
  );
}
