import { deferred } from "../kit/deferred";

// Everything that the first frame does not need, kept out of the entry chunk.
export const Attachments = deferred(async () => (await import("../chat/Attachments")).Attachments);
export const Browse = deferred(async () => (await import("../history/Browse")).Browse);
export const Damage = deferred(async () => (await import("../setup/Damage")).Damage);
export const Documents = deferred(async () => (await import("../documents/Documents")).Documents);
export const FirstRun = deferred(async () => (await import("../setup/FirstRun")).FirstRun);
export const Gateway = deferred(async () => (await import("../gateway/Gateway")).Gateway);
export const ModelPicker = deferred(
  async () => (await import("../models/ModelPicker")).ModelPicker,
);
export const OfflineNote = deferred(async () => (await import("../pwa/OfflineNote")).OfflineNote);
export const Reader = deferred(async () => (await import("../reader/Reader")).Reader);
export const Settings = deferred(async () => (await import("../settings/Settings")).Settings);
export const Shares = deferred(async () => (await import("../share/Shares")).Shares);
export const Thread = deferred(async () => (await import("../thread/Thread")).Thread);

const AFTER_START_MS = 1500;

/** Loads what a first question needs. A chunk that fails here is reported when it is used. */
export function prefetchWhenIdle() {
  const prefetch = () => Promise.allSettled([Thread, Attachments, Reader].map((s) => s.preload()));
  // WebKit has no `requestIdleCallback`.
  setTimeout(() => (window.requestIdleCallback ?? setTimeout)(prefetch), AFTER_START_MS);
}
