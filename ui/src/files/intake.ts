import { call, type Input } from "../api/client";
import { type Failure, failure, toFailure } from "../api/failure";
import type { Document } from "../api/generated";
import { type Incoming, transport } from "../api/transport";
import { strings } from "../i18n";
import { report, toast } from "../kit/toasts";
import { formatBytes } from "../lib/format";
import { createStore } from "../lib/store";

type Destination = Pick<Input<"documents.add">, "project" | "attachment">;
type Arriving = { key: number; name: string };

let nextKey = 0;

/** Brings files into one place, and lists those that are not documents yet. */
export class Intake {
  readonly arriving = createStore<Arriving[]>([]);

  constructor(
    private readonly destination: Destination,
    private readonly onAdded: (documents: Document[]) => void,
  ) {}

  /** Shows each failure, and gives them too. */
  add = async (incoming: Incoming) => {
    const failures: Failure[] = [];
    const jobs =
      "files" in incoming
        ? incoming.files.map((file) => ({ name: file.name, source: () => upload(file) }))
        : [{ name: namesIn(incoming).join(", "), source: async () => incoming }];
    const keyed = jobs.map((job) => ({ ...job, key: nextKey++ }));
    this.arriving.set([...this.arriving.get(), ...keyed]);
    // One at a time: the window holds a whole file in memory while it sends it.
    for (const { key, source } of keyed) {
      try {
        const added = await call("documents.add", { ...(await source()), ...this.destination });
        this.onAdded(added.documents);
        mentionSkipped(added.skipped);
      } catch (error) {
        report(error);
        failures.push(toFailure(error));
      }
      this.arriving.set(this.arriving.get().filter((other) => other.key !== key));
    }
    return failures;
  };
}

async function upload(file: File) {
  const limit = (await call("settings.get", {})).upload_max_bytes;
  if (file.size > limit) {
    const { tooLarge } = strings.get().documents;
    throw failure("too_large", tooLarge(file.name, formatBytes(file.size), formatBytes(limit)));
  }
  const { blob } = await transport.upload(file);
  return { uploads: [{ blob, name: file.name }] };
}

function namesIn(incoming: Exclude<Incoming, { files: File[] }>) {
  if ("uploads" in incoming) return incoming.uploads.map(({ name }) => name);
  return incoming.paths.map((path) => path.split(/[\\/]/).findLast(Boolean));
}

function mentionSkipped(skipped: string[]) {
  if (skipped.length === 0) return;
  const text = strings.get().documents.skipped(skipped.length);
  toast({ tone: "warning", text, detail: skipped.join(", ") });
}
