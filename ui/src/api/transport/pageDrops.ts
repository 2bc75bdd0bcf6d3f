import type { DropListener } from "./types";

export function watchPageDrops({ hover, drop }: DropListener) {
  // Crossing into a child fires an enter and a leave, so only a count tells when the page is left.
  let depth = 0;
  const on = (
    type: "dragenter" | "dragover" | "dragleave" | "drop",
    handle: (data: DataTransfer) => void,
  ) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      handle(event.dataTransfer);
      hover(depth > 0);
    });
  on("dragenter", () => depth++);
  on("dragover", (data) => {
    data.dropEffect = "copy";
  });
  on("dragleave", () => {
    depth = Math.max(0, depth - 1);
  });
  on("drop", (data) => {
    depth = 0;
    const found = Array.from(data.items, (item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
    });
    drop(Promise.all(found).then((files) => ({ files: files.flat() })));
  });
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    return [await new Promise<File>((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (batch.length === 0) return files;
    for (const child of batch) {
      if (!child.name.startsWith(".")) files.push(...(await filesIn(child)));
    }
  }
}
