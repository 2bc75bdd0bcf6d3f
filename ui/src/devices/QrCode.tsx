import type { QrLink } from "../api/generated";

/** The light border that a scanner needs, in squares. */
const MARGIN = 4;

export function QrCode({ link: { url, rows } }: { link: QrLink }) {
  const size = rows.length + 2 * MARGIN;
  const runs = rows.flatMap((row, y) =>
    Array.from(row.matchAll(/1+/g), (run) => `M${run.index} ${y + 0.5}h${run[0].length}`),
  );
  return (
    <svg
      className="qr"
      viewBox={`${-MARGIN} ${-MARGIN} ${size} ${size}`}
      role="img"
      aria-label={url}
    >
      <path d={runs.join("")} />
    </svg>
  );
}
