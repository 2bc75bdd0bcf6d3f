/** An iPad calls itself a Mac. */
export const isApple =
  /iPhone|iPad/.test(navigator.userAgent) ||
  (navigator.userAgent.includes("Macintosh") && navigator.maxTouchPoints > 1);

export const isAndroid = navigator.userAgent.includes("Android");

/** A first guess, which the user can change. */
export function deviceName(): string {
  if (isApple) return navigator.userAgent.includes("iPhone") ? "iPhone" : "iPad";
  return isAndroid ? "Android" : (/Windows|Mac|Linux/.exec(navigator.userAgent)?.[0] ?? "");
}
