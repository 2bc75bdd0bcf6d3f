import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_PX = 32;

/** Keeps a scrolling area at its end as its content grows, until the reader scrolls up. */
export function useFollowBottom() {
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const stuck = useRef(true);
  const [following, setFollowing] = useState(true);

  const follow = useCallback(() => {
    stuck.current = true;
    setFollowing(true);
    viewport.current?.scrollTo({ top: viewport.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const area = viewport.current;
    if (!area || !content.current) return;
    let top = area.scrollTop;
    let height = area.scrollHeight;
    const onScroll = () => {
      const left = area.scrollHeight - area.clientHeight - area.scrollTop;
      // Content that shrinks moves the position up too, without the reader doing anything.
      if (area.scrollTop < top && left > 1 && area.scrollHeight >= height) stuck.current = false;
      else if (left <= 1 || (area.scrollTop > top && left < NEAR_PX)) stuck.current = true;
      top = area.scrollTop;
      height = area.scrollHeight;
      setFollowing(stuck.current);
    };
    const observer = new ResizeObserver(() => {
      onScroll();
      if (stuck.current) area.scrollTop = area.scrollHeight;
      top = area.scrollTop;
    });
    observer.observe(area);
    observer.observe(content.current);
    area.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      observer.disconnect();
      area.removeEventListener("scroll", onScroll);
    };
  }, []);

  return { viewport, content, following, follow };
}
