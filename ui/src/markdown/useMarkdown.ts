import { useMemo, useRef } from "react";
import { type Parsed, parse } from "./parse";

/** Finished text is parsed whole once more, because a reference may be defined far from its use. */
export function useMarkdown(text: string, growing: boolean): Parsed {
  const earlier = useRef<Parsed>(undefined);
  return useMemo(() => {
    earlier.current = parse(text, growing ? earlier.current : undefined);
    return earlier.current;
  }, [text, growing]);
}
