import { useEffect, useState } from "react";
import { Activity } from "../kit/Activity";
import { Segmented } from "../kit/fields";
import { Icon } from "../kit/Icon";
import { Note } from "../kit/Note";
import { isAndroid, isApple } from "./device";
import { usePairingStrings } from "./strings";

const SECURE_PAGE = `https://${location.host}/pair`;
const TRY_EVERY_MS = 2000;

/** HTTPS starts to work the moment that the device trusts the certificate. */
function useTrusted() {
  const [trusted, setTrusted] = useState(false);
  useEffect(() => {
    if (trusted) return;
    const attempt = () =>
      fetch(SECURE_PAGE, { mode: "no-cors", cache: "no-store" }).then(
        () => setTrusted(true),
        () => {},
      );
    void attempt();
    const timer = setInterval(attempt, TRY_EVERY_MS);
    return () => clearInterval(timer);
  }, [trusted]);
  return trusted;
}

/** It shows no fingerprint: whoever could swap the certificate could also rewrite this plain page. */
export function TrustGuide() {
  const t = usePairingStrings();
  const trusted = useTrusted();
  const [system, setSystem] = useState<keyof typeof t.steps>(
    isApple ? "ios" : isAndroid ? "android" : "other",
  );
  const proceed = (
    <a className="button" data-look={trusted ? "primary" : "outline"} href={SECURE_PAGE}>
      {t.proceed}
    </a>
  );
  if (trusted) {
    return (
      <>
        <h1 className="title">{t.trustedTitle}</h1>
        <Note tone="good" icon="verified">
          {t.trustedBody}
        </Note>
        {proceed}
      </>
    );
  }
  return (
    <>
      <h1 className="title">{t.trustTitle}</h1>
      <p className="lead">{t.trustBody}</p>
      <Segmented label={t.system} options={t.systems} value={system} onValue={setSystem} />
      {/* Safari offers to install a certificate that it opens. Android wants a file. */}
      <a
        className="button"
        data-look="primary"
        href="/pair/baleen-ca.crt"
        download={system === "ios" ? undefined : "baleen-ca.crt"}
      >
        <Icon name="down" />
        {t.download}
      </a>
      <ol className="guide">
        {t.steps[system].map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      <Note tone="warning" icon="lock">
        {t.compare}
      </Note>
      <p className="hint pairing-waiting" role="status">
        <Activity />
        {t.waiting}
      </p>
      {proceed}
    </>
  );
}
