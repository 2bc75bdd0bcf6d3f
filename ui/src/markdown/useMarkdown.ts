import { useMemo, useRef } from "react";
import { type Parsed, parse } from "./parse";
import { mendTail } from "./tail";

/** Finished text is parsed whole once more, because a reference may be defined far from its use. */
export function useMarkdown(text: string, growing: boolean): Parsed {
  const earlier = useRef<Parsed>(undefined);
  return useMemo(() => {
    earlier.current = growing ? parse(mendTail(text), earlier.current) : parse(text);
    return earlier.current;
  }, [text, growing]);
}
