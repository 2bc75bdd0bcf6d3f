import type { Failure } from "../api/failure";

export const faults: Record<Failure["code"], string> = {
  invalid_input: "That input was not accepted. Correct it and try again.",
  not_found: "That no longer exists. It may have been deleted in another window.",
  conflict: "That clashes with something already there or under way. Check and try again.",
  unauthorized: "This browser is not signed in. Open the link that Baleen printed when it started.",
  forbidden: "That is not allowed from here. Use the Baleen window or the command line.",
  too_large: "That is larger than Baleen accepts. Split it or choose something smaller.",
  no_model: "No model is connected. Add a key or a model server in Settings.",
  unknown_model: "That model is not available. Choose another one.",
  provider_key: "The provider rejected the API key. Check that it is complete and still active.",
  provider_balance: "The provider says your balance is empty. Top up your account, then try again.",
  provider_busy: "The provider is busy or limiting requests. Wait a moment, then try again.",
  provider_refused: "The provider refused the request. Change it or choose another model.",
  provider_failed: "The provider had a problem of its own. Try again in a moment.",
  context_overflow:
    "This is more than the model can read at once. Start a new chat or choose a larger model.",
  network: "The server could not be reached. Check its address and your network, then try again.",
  stream_cut: "The connection broke before the answer was finished. Try again.",
  stream_silent: "The model went silent, so Baleen stopped waiting. Try again.",
  file_unsupported: "Baleen cannot read this kind of file. Save it as PDF or plain text.",
  file_unreadable: "The file could not be read and may be damaged. Try a fresh copy.",
  file_locked: "The file is locked. Enter its password to read it.",
  file_no_text: "The file has no text to read; it may be a scan. Use a copy with selectable text.",
  pdfium_missing: "The PDF reader, PDFium, is missing. Run “baleen doctor” to see how to add it.",
  address_refused:
    "That address is private or local, so it was not opened. FETCH_ALLOWED_HOSTS can allow it.",
  port_taken: "Another program is using that port. Choose a different number.",
  storage_damaged: "Baleen’s database is damaged. Restore a snapshot to carry on.",
  storage: "Baleen could not read or write its data. Check the disk’s free space and permissions.",
  internal: "Something went wrong inside Baleen. Try again, and restart it if this repeats.",
  runtime_unreachable: "Baleen is not answering. Check that it is still running, then try again.",
};
