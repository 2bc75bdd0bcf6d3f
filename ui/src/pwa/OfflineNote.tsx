import { useEffect, useState } from "react";
import { Note } from "../kit/Note";
import { usePwaStrings } from "./strings";

const NO_SIGNAL = {
  path: "M3 3l14 14M2.5 8a11 11 0 0 1 3-2M9.5 5a11 11 0 0 1 8 3M5.3 11.2A7 7 0 0 1 8.5 9.5M13.3 10.2l1.4 1M8 14a3 3 0 0 1 4 0M10 16.5v.1",
};
/** A stream that is back at once is not worth moving the page for. */
const AFTER_MS = 600;

export function OfflineNote() {
  const t = usePwaStrings();
  const [shown, setShown] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setShown, AFTER_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    shown && (
      <Note tone="warning" icon={NO_SIGNAL} detail={t.offlineBody}>
        {t.offline}
      </Note>
    )
  );
}
