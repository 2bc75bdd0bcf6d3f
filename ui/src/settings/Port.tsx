import { call } from "../api/client";
import type { PortState, SettingsView } from "../api/generated";
import { transport } from "../api/transport";
import { CopyButton } from "../kit/CopyButton";
import { Switch } from "../kit/fields";
import { LinkButton } from "../kit/LinkButton";
import { paths } from "../lib/route";
import { AddressRow, apiAddress } from "./AddressRow";
import { bind, isLocked, update } from "./preferences";
import { Row, Section } from "./Row";
import { SavedInput } from "./SavedInput";
import { useSettingsStrings } from "./strings";

type Props = { view: SettingsView; port: PortState; mayShare: boolean };

export function Port({ view, port, mayShare }: Props) {
  const t = useSettingsStrings();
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
          <SavedInput
            label={t.portNumber}
            type="number"
            min={1}
            max={65535}
            required
            stored={String(number)}
            disabled={locked}
            onSave={(typed) => update({ port: Number(typed) })}
          />
        </Row>
        {mayShare && (
          <Row label={t.lan} hint={t.lanHint} locked={isLocked(view, "lan")}>
            <Switch label={t.lan} {...bind(view, "lan")} />
          </Row>
        )}
      </div>
      {port.state === "listening" && <Access {...port} />}
    </Section>
  );
}

const readToken = async () => (await call("access.token", {})).token;

function Access({ url, lan_url }: { url: string; lan_url: string | null }) {
  const t = useSettingsStrings();
  return (
    <div className="card">
      <AddressRow label={t.address} address={apiAddress(url)} />
      {lan_url && <AddressRow label={t.lanAddress} address={apiAddress(lan_url)} />}
      <Row label={t.keys} hint={t.keysHint}>
        <LinkButton href={paths.gateway("api")}>{t.openKeys}</LinkButton>
      </Row>
      <Row label={t.token} hint={transport.mayReadToken ? t.tokenHint : t.tokenElsewhere}>
        {transport.mayReadToken && <CopyButton label={t.copyToken} text={readToken} showLabel />}
      </Row>
    </div>
  );
}
