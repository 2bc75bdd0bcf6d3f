import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import { useStrings } from "../i18n";
import { Button } from "../kit/Button";
import { ExternalLink } from "../kit/ExternalLink";
import { Field, Segmented } from "../kit/fields";
import { FailureNote } from "../kit/Note";
import { useAction } from "../lib/useAction";
import "./setup.css";

const KEYS_PAGE = "https://platform.deepseek.com/api_keys";
/** The least also catches "32" typed for 32K. */
const WINDOW = { least: 1024, most: 100_000_000 };

/** Asks for a DeepSeek key or a server's address; the runtime tests it before it saves it. */
export function ConnectForm({ onDone, children }: { onDone?(): void; children?: ReactNode }) {
  const t = useStrings();
  const [kind, setKind] = useState<"deepseek" | "server">("deepseek");
  // Two keys, so that DeepSeek's is never sent to another server by a switch of tabs.
  const [key, setKey] = useState("");
  const [serverKey, setServerKey] = useState("");
  const [address, setAddress] = useState("");
  const [tokens, setTokens] = useState("");
  const { busy, failure, run, clear } = useAction();

  async function connect() {
    const server = {
      base_url: address.trim(),
      api_key: serverKey.trim() || undefined,
      context_window: Number(tokens) || undefined,
    };
    await call("providers.connect", kind === "deepseek" ? { api_key: key.trim() } : server);
    onDone?.();
  }

  const keyHint = (
    <>
      {t.setup.keyHint} <ExternalLink href={KEYS_PAGE}>platform.deepseek.com</ExternalLink>
    </>
  );
  return (
    <form
      className="stack connect"
      onSubmit={(event) => {
        event.preventDefault();
        void run(connect);
      }}
    >
      <Segmented
        label={t.setup.kind}
        options={{ deepseek: t.setup.deepseek, server: t.setup.server }}
        value={kind}
        onValue={(next) => {
          setKind(next);
          clear();
        }}
      />
      {kind === "deepseek" ? (
        <Field
          name="api_key"
          type="password"
          label={t.setup.key}
          hint={keyHint}
          placeholder="sk-…"
          data-autofocus
          value={key}
          onValue={setKey}
        />
      ) : (
        <>
          <Field
            name="base_url"
            inputMode="url"
            label={t.setup.address}
            hint={t.setup.addressHint}
            placeholder="http://127.0.0.1:8080/v1"
            value={address}
            onValue={setAddress}
          />
          <Field
            name="server_key"
            type="password"
            label={t.setup.optionalKey}
            value={serverKey}
            onValue={setServerKey}
          />
          {/* A browser cannot point at a bad value in a folded field. */}
          <details
            className="connect-more"
            onInvalidCapture={({ currentTarget }) => {
              currentTarget.open = true;
            }}
          >
            <summary>{t.setup.advanced}</summary>
            <Field
              name="context_window"
              type="number"
              min={WINDOW.least}
              max={WINDOW.most}
              label={t.setup.window}
              hint={t.setup.windowHint}
              value={tokens}
              onValue={setTokens}
            />
          </details>
        </>
      )}
      <FailureNote failure={failure} />
      <div className="dialog-actions">
        {children}
        <Button
          type="submit"
          look="primary"
          disabled={busy || !(kind === "deepseek" ? key : address).trim()}
        >
          {busy ? t.setup.testing : t.setup.connect}
        </Button>
      </div>
    </form>
  );
}
