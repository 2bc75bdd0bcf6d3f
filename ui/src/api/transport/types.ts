import type { Fault, Notice, Upload } from "../generated";
import type { Shell } from "./desktop";

/** A browser hands over contents; the window, paths for the runtime to read; Android, stored copies. */
export type Incoming = { files: File[] } | { paths: string[] } | { uploads: Upload[] };

export type DropListener = {
  hover(over: boolean): void;
  drop(incoming: Promise<Incoming>): void;
};

/** What another app hands to Baleen: through open-with, a share sheet or the PWA's share target. */
export type Share = {
  /** Set by a source that may offer the same share again. */
  id?: string;
  title?: string;
  text?: string;
  url?: string;
  files?: Incoming;
  /** The parts that the source could not take, each with its reason. */
  refused: Fault[];
  /** Always in a browser, where a page on another site can post to the target. */
  needsConfirming: boolean;
  /** Lets the source drop its copy. */
  done(): void;
};

export type Transport = {
  /** The runtime tells the port's token only to the window. */
  mayReadToken: boolean;
  call(command: string, input: unknown): Promise<unknown>;
  /** Delivers notices for the life of the page, connecting again when the stream drops. */
  listen(onNotice: (notice: Notice) => void, onDropped: () => void): void;
  upload(file: File): Promise<{ blob: string }>;
  download(blob: string): Promise<Blob>;
  /** Gives the path, unless the user declined or the browser shows it by itself. */
  saveFile(name: string, text: string): Promise<string | null>;
  openLink(url: string): Promise<void>;
  /** Loads what only the desktop window can do. */
  shell?: () => Promise<Shell>;
  /** Loads what only the Android app needs. */
  android?: () => Promise<{ start(): void }>;
  watchDrops(listener: DropListener): Promise<void>;
  /** Delivers the shares that are waiting, and later ones. Called once, after the first frame. */
  watchShares(onShare: (share: Share) => void): void;
};
