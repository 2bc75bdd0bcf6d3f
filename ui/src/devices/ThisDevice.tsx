import { request } from "../api/transport/http";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { signOut } from "../pwa/signOut";
import { Row, Section } from "../settings/Row";
import { useDeviceStrings } from "./strings";

export function ThisDevice() {
  const t = useDeviceStrings();
  const leave = () =>
    ask({
      title: t.leaveTitle,
      body: t.leaveBody,
      confirm: t.leave,
      danger: true,
      run: () => request("/api/pairing", { method: "DELETE" }).then(signOut),
    });
  return (
    <Section title={t.thisDevice}>
      <div className="card">
        <Row label={t.paired} hint={t.pairedHint}>
          <Button onClick={leave}>{t.leave}</Button>
        </Row>
      </div>
    </Section>
  );
}
