import { useState } from "react";
import { call } from "../api/client";
import type { PortState, SettingsView } from "../api/generated";
import { useQuery } from "../api/query";
import { transport } from "../api/transport";
import { useStrings } from "../i18n";
import { Button } from "../kit/Button";
import { CopyButton } from "../kit/CopyButton";
import { Switch } from "../kit/fields";
import { CodeBlock } from "../markdown/CodeBlock";
import { bind, isLocked, update } from "./preferences";
import { Row, Section } from "./Row";

export function Port({ view, port }: { view: SettingsView; port: PortState }) {
  const t = useStrings().settings;
  const locked = isLocked(view, "port");
  // Port 0 asks the system for any free one; show the one it gave.
  const given = port.state === "listening" ? Number(new URL(port.url).port) : 0;
  const number = (locked && given) || view.preferences.port;
  return (
    <Section title={t.port}>
      <div className="card">
        <Row label={t.portOn} hint={t.portOnHint} locked={isLocked(view, "port_enabled")}>
          <Switch label={t.portOn} {...bind(view, "port_enabled")} />
        </Row>
        <Row label={t.portNumber} locked={locked}>
          <PortNumber key={number} stored={number} disabled={locked} />
        </Row>
        <Row label={t.lan} hint={t.lanHint} locked={isLocked(view, "lan")}>
          <Switch label={t.lan} {...bind(view, "lan")} />
        </Row>
      </div>
      {port.state === "listening" && <Usage {...port} />}
    </Section>
  );
}

function PortNumber({ stored, disabled }: { stored: number; disabled: boolean }) {
  const t = useStrings();
  const [typed, setTyped] = useState(String(stored));
  return (
    <form
      className="port-number"
      onSubmit={(event) => {
        event.preventDefault();
        void update({ port: Number(typed) });
      }}
    >
      <input
        className="input"
        type="number"
        min={1}
        max={65535}
        required
        aria-label={t.settings.portNumber}
        disabled={disabled}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {typed !== String(stored) && (
        <Button type="submit" look="primary">
          {t.common.save}
        </Button>
      )}
    </form>
  );
}

const apiAddress = (url: string) => new URL("/v1", url).href;
const readToken = async () => (await call("access.token", {})).token;

function Usage({ url, lan_url }: { url: string; lan_url: string | null }) {
  const t = useStrings().settings;
  const model = useQuery("models.list", {}).data?.default ?? "deepseek-flash";
  const address = (label: string, base: string) => (
    <Row label={label} hint={<code>{apiAddress(base)}</code>}>
      <CopyButton label={t.copyAddress} text={apiAddress(base)} />
    </Row>
  );
  const example = `from openai import OpenAI

client = OpenAI(base_url="${apiAddress(url)}", api_key="<token>")
reply = client.chat.completions.create(
    model=${JSON.stringify(model)},
    messages=[{"role": "user", "content": "Hello"}],
)
print(reply.choices[0].message.content)`;
  return (
    <>
      <div className="card">
        {address(t.address, url)}
        {lan_url && address(t.lanAddress, lan_url)}
        <Row label={t.token} hint={transport.mayReadToken ? t.tokenHint : t.tokenElsewhere}>
          {transport.mayReadToken && <CopyButton label={t.copyToken} text={readToken} showLabel />}
        </Row>
      </div>
      <CodeBlock language="python" code={example} />
    </>
  );
}
