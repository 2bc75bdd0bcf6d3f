import { invoke } from "@tauri-apps/api/core";

/** A canvas gives the same three numbers, however the colour is written. */
function channels(colour: string): number[] {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (!canvas) throw new Error("There is no canvas.");
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return Array.from(canvas.getImageData(0, 0, 1, 1).data.slice(0, 3));
}

/** Gives the status and navigation bars the page's colour, which need not follow the phone's theme. */
export function followTheme() {
  const root = document.documentElement;
  const paint = () => {
    const color = channels(getComputedStyle(root).getPropertyValue("--page"));
    void invoke("paint_bars", { color, dark: root.dataset.theme === "dark" });
  };
  new MutationObserver(paint).observe(root, { attributeFilter: ["data-theme"] });
  paint();
}
