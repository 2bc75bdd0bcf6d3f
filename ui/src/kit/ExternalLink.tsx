import type { MouseEvent, ReactNode } from "react";
import { transport } from "../api/transport";
import { report } from "./toasts";

export function parseUrl(text: string, protocols: readonly string[]): URL | null {
  try {
    const url = new URL(text);
    return protocols.includes(url.protocol) ? url : null;
  } catch {
    return null;
  }
}

/** Opens outside the app. Any address but http, https or mailto is shown as plain text. */
export function ExternalLink({ href, children }: { href: string; children: ReactNode }) {
  const url = parseUrl(href, ["http:", "https:", "mailto:"])?.href;
  if (!url) return children;
  const open = (event: MouseEvent) => {
    if (event.button > 1) return;
    event.preventDefault();
    transport.openLink(url).catch(report);
  };
  return (
    <a className="link" href={url} title={url} rel="noreferrer" onClick={open} onAuxClick={open}>
      {children}
    </a>
  );
}
