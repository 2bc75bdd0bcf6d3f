import { ReloadButton } from "../kit/Boundary";
import { toast } from "../kit/toasts";
import { pwaStrings } from "./strings";

const filesOf = (page: Document) =>
  Array.from(page.querySelectorAll("script[src], link[rel=stylesheet]"), (element) =>
    element.getAttribute(element.hasAttribute("src") ? "src" : "href"),
  );

/** An installed app stays open for weeks. Files are named by their content, so new names mean an upgrade. */
export async function offerUpdate() {
  const response = await fetch("/index.html");
  if (!response.ok) return;
  const own = filesOf(document);
  const served = filesOf(new DOMParser().parseFromString(await response.text(), "text/html"));
  if (served.every((file) => own.includes(file))) return;
  toast({ tone: "plain", text: pwaStrings().updated, detail: "", action: <ReloadButton /> });
  await (await navigator.serviceWorker?.getRegistration())?.update();
}
