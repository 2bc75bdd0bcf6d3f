import { call } from "../api/client";
import { reconnecting } from "../api/notices";
import { useQuery } from "../api/query";
import { hasWorker } from "../api/transport";
import { useStrings } from "../i18n";
import { Activity } from "../kit/Activity";
import { Button } from "../kit/Button";
import { FailureNote, Note } from "../kit/Note";
import { report } from "../kit/toasts";
import { useStore } from "../lib/store";
import { OfflineNote } from "./screens";

/** Conditions of the whole app, shown above whichever page is open. */
export function Banners() {
  const t = useStrings();
  const { data: status, failure } = useQuery("app.status", {});
  const dropped = useStore(reconnecting);
  return (
    <div className="banners">
      <FailureNote failure={failure} />
      {status?.port.state === "taken" && <PortTaken {...status.port} />}
      {dropped && hasWorker() && <OfflineNote />}
      {dropped && !hasWorker() && (
        <p className="reconnecting" role="status">
          <Activity />
          {t.shell.reconnecting}
        </p>
      )}
    </div>
  );
}

function PortTaken({ port, suggestion }: { port: number; suggestion: number | null }) {
  const t = useStrings();
  const locked = useQuery("settings.get", {}).data?.locked.includes("port");
  const action = suggestion !== null && !locked && (
    <Button onClick={() => call("settings.update", { port: suggestion }).catch(report)}>
      {t.shell.switchPort(suggestion)}
    </Button>
  );
  return (
    <Note tone="warning" action={action}>
      {t.shell.portTaken(port)}
    </Note>
  );
}
