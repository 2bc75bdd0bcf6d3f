import { useEffect, useState } from "react";
import { request, send } from "../api/transport/http";
import { Button } from "../kit/Button";
import { Field } from "../kit/fields";
import { FailureNote, Note } from "../kit/Note";
import { useAction } from "../lib/useAction";
import { held } from "../pwa/inbox";
import { deviceName, isApple } from "./device";
import { usePairingStrings } from "./strings";

const openApp = () => location.replace("/");

/** The code of a scanned link, which is then taken out of the address bar and the history. */
function useScannedCode() {
  const [code, setCode] = useState("");
  useEffect(() => {
    const take = () => {
      if (/^#[\w-]+$/.test(location.hash)) setCode(location.hash.slice(1));
      history.replaceState(null, "", "/pair");
    };
    take();
    addEventListener("hashchange", take);
    return () => removeEventListener("hashchange", take);
  }, []);
  return [code, setCode] as const;
}

export function PairForm() {
  const t = usePairingStrings();
  const [code, setCode] = useScannedCode();
  const [name, setName] = useState(deviceName);
  const [shareWaits, setShareWaits] = useState(false);
  const [distrusted, setDistrusted] = useState(false);
  const { busy, failure, run } = useAction();

  useEffect(() => {
    // A refusal erases what an earlier pairing left on this device.
    send("app.status", {}).then(openApp, () => {});
    void held().then((shares) => setShareWaits(shares.length > 0));
    // A browser lets its user past a certificate warning, but not a service worker.
    navigator.serviceWorker?.register("/sw.js").catch((error: unknown) => {
      setDistrusted(error instanceof Error && /certificate/i.test(error.message));
    });
  }, []);

  async function pair() {
    const headers = { "content-type": "application/json" };
    await request("/pair", { method: "POST", headers, body: JSON.stringify({ code, name }) });
    openApp();
  }

  const toGuide = (
    <a className="button" data-look="outline" href={`http://${location.host}/pair`}>
      {t.openGuide}
    </a>
  );
  return (
    <>
      <h1 className="title">{t.pairTitle}</h1>
      <p className="lead">{t.pairBody}</p>
      {shareWaits && <Note tone="plain">{t.shareWaits}</Note>}
      {distrusted && (
        <>
          <Note tone="warning">{t.distrusted}</Note>
          {toGuide}
        </>
      )}
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void run(pair);
        }}
      >
        <Field
          className="input pairing-code"
          label={t.code}
          placeholder="XXXX-XXXX"
          autoCapitalize="characters"
          autoCorrect="off"
          required
          value={code}
          onValue={setCode}
        />
        <Field label={t.name} maxLength={100} required value={name} onValue={setName} />
        <FailureNote failure={failure} />
        <Button type="submit" look="primary" disabled={busy || !code.trim() || !name.trim()}>
          {t.pair}
        </Button>
      </form>
      <p className="hint">{isApple ? t.installOnIos : t.install}</p>
      <TokenForm />
    </>
  );
}

function TokenForm() {
  const t = usePairingStrings();
  const [token, setToken] = useState("");
  return (
    <details>
      <summary className="hint">{t.useToken}</summary>
      <form className="stack" action="/">
        <Field
          name="token"
          type="password"
          label={t.token}
          required
          value={token}
          onValue={setToken}
        />
        <Button type="submit">{t.signIn}</Button>
      </form>
    </details>
  );
}
