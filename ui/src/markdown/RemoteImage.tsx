import { type MouseEvent, useEffect, useState } from "react";
import { call } from "../api/client";
import { transport } from "../api/transport";
import { useStrings } from "../i18n";
import { Activity } from "../kit/Activity";
import { parseUrl } from "../kit/ExternalLink";
import { Icon } from "../kit/Icon";
import { explain } from "../kit/Note";
import { useAction } from "../lib/useAction";

/** An image's address can carry data out, so it is fetched only on a click, and by the runtime. */
export function RemoteImage({ url, alt }: { url: string; alt: string }) {
  const t = useStrings();
  const [source, setSource] = useState<string | null>(null);
  const [broken, setBroken] = useState(false);
  const { busy, failure, run } = useAction();
  useEffect(() => (source ? () => URL.revokeObjectURL(source) : undefined), [source]);
  if (source && !broken) return <img src={source} alt={alt} onError={() => setBroken(true)} />;

  function load(event: MouseEvent) {
    // The image may stand inside a link.
    event.preventDefault();
    event.stopPropagation();
    void run(async () => {
      const { blob } = await call("images.fetch", { url });
      setSource(URL.createObjectURL(await transport.download(blob)));
      setBroken(false);
    });
  }

  const host = parseUrl(url, ["http:", "https:"])?.host;
  const problem = failure
    ? explain(failure, t)
    : broken && { text: t.answer.notAnImage, detail: "" };
  return (
    <button
      type="button"
      className="remote-image"
      title={url}
      disabled={!host || busy}
      onClick={load}
    >
      {busy ? <Activity /> : <Icon name="image" />}
      <span>
        <span>{alt || t.answer.image}</span>
        {host && <span className="hint">{t.answer.loadImage(host)}</span>}
        {problem && <span role="alert">{`${problem.text} ${problem.detail}`}</span>}
      </span>
    </button>
  );
}
