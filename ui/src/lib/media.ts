function media(query: string) {
  const list = matchMedia(query);
  return {
    get: () => list.matches,
    subscribe(listener: () => void) {
      list.addEventListener("change", listener);
      return () => list.removeEventListener("change", listener);
    },
  };
}

/** The style sheets use the same width. */
export const phone = media("(max-width: 760px)");
export const touch = media("(pointer: coarse)");
export const systemDark = media("(prefers-color-scheme: dark)");
