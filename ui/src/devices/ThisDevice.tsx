import { transport } from "../api/transport";
import { request } from "../api/transport/http";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { forgetWorkspace } from "../pwa/signOut";
import { wantsWorker } from "../pwa/wanted";
import { Row, Section } from "../settings/Row";
import { useDeviceStrings } from "./strings";

async function endSession() {
  await request("/api/session", { method: "DELETE" });
  await forgetWorkspace();
  location.replace("/");
}

/** The way out, for every browser that keeps an offline copy. */
export function ThisDevice({ paired }: { paired: boolean }) {
  const t = useDeviceStrings();
  if (transport.mayReadToken || !wantsWorker()) return null;
  const { state, hint, leave, question } = paired ? t.paired : t.signedIn;
  const confirm = () =>
    ask({ title: question, body: t.leaveBody, confirm: leave, danger: true, run: endSession });
  return (
    <Section title={t.thisDevice}>
      <div className="card">
        <Row label={state} hint={hint}>
          <Button onClick={confirm}>{leave}</Button>
        </Row>
      </div>
    </Section>
  );
}
