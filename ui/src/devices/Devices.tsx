import { useState } from "react";
import { call } from "../api/client";
import type { Device, SettingsView } from "../api/generated";
import { useQuery } from "../api/query";
import { useStrings } from "../i18n";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { FailureNote } from "../kit/Note";
import { formatMoment } from "../lib/format";
import { Row, Section } from "../settings/Row";
import { Https } from "./Https";
import { PairDialog } from "./PairDialog";
import { useDeviceStrings } from "./strings";
import "./devices.css";

export function Devices({ view, mayNamePaths }: { view: SettingsView; mayNamePaths: boolean }) {
  const t = useDeviceStrings();
  const { data, failure } = useQuery("devices.list", {});
  const [pairing, setPairing] = useState(false);
  return (
    <Section
      title={t.title}
      hint={t.hint}
      action={
        <Button icon="plus" disabled={!data} onClick={() => setPairing(true)}>
          {t.pair}
        </Button>
      }
    >
      <FailureNote failure={failure} />
      <div className="card">
        {data?.items.map((device) => (
          <DeviceRow key={device.id} device={device} />
        ))}
        {data?.items.length === 0 && <p className="setting hint">{t.none}</p>}
        {view.preferences.lan && <Https view={view} mayNamePaths={mayNamePaths} />}
      </div>
      {pairing && data && (
        <PairDialog view={view} devices={data.items} onClose={() => setPairing(false)} />
      )}
    </Section>
  );
}

function DeviceRow({ device: { id, name, last_seen_at } }: { device: Device }) {
  const t = useDeviceStrings();
  const { locale } = useStrings();
  const revoke = () =>
    ask({
      title: t.revokeTitle(name),
      body: t.revokeBody,
      confirm: t.revoke,
      danger: true,
      run: () => call("devices.revoke", { id }),
    });
  return (
    <Row label={name} hint={t.lastSeen(formatMoment(last_seen_at, locale))}>
      <Button aria-label={`${t.revoke} ${name}`} onClick={revoke}>
        {t.revoke}
      </Button>
    </Row>
  );
}
