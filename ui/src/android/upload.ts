import { invoke } from "@tauri-apps/api/core";
import { failure } from "../api/failure";

const PART_BYTES = 1 << 20;

function base64Of(bytes: Blob, name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    // As when the app that lent the file has taken it back.
    reader.onerror = () => reject(failure("file_unreadable", name));
    reader.readAsDataURL(bytes);
  });
}

/** Android's WebView sends only text, so a file goes in Base64, and in parts to spare the memory. */
export async function upload(file: File): Promise<{ blob: string }> {
  const upload = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let offset = 0; ; offset += PART_BYTES) {
    const base64 = await base64Of(file.slice(offset, offset + PART_BYTES), file.name);
    const part = { upload, offset, base64, last: offset + PART_BYTES >= file.size };
    const blob = await invoke<string | null>("upload_part", { part });
    if (blob) return { blob };
  }
}
