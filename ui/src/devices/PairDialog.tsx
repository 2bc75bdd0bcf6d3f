import { useState } from "react";
import type { Device, Invitation, SettingsView, Trust } from "../api/generated";
import { useQuery } from "../api/query";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { Button } from "../kit/Button";
import { Segmented } from "../kit/fields";
import { Modal } from "../kit/Modal";
import { FailureNote, Note } from "../kit/Note";
import { Select } from "../kit/Select";
import { isLocked, update } from "../settings/preferences";
import { QrCode } from "./QrCode";
import { useDeviceStrings } from "./strings";
import { useInvitation } from "./useInvitation";

type Props = { view: SettingsView; devices: Device[]; onClose(): void };

export function PairDialog({ view, devices, onClose }: Props) {
  const t = useDeviceStrings();
  const [before] = useState(devices);
  const arrived = devices.find(({ id }) => !before.some((known) => known.id === id));
  return (
    <Modal className="dialog pair-dialog" label={t.pair} onClose={onClose}>
      <h2>{t.pair}</h2>
      {arrived ? (
        <>
          <Note tone="good" icon="verified">
            {t.arrived(arrived.name)}
          </Note>
          <div className="dialog-actions">
            <Button look="primary" onClick={onClose}>
              {t.done}
            </Button>
          </div>
        </>
      ) : (
        <Steps view={view} onClose={onClose} />
      )}
    </Modal>
  );
}

/** One QR code at a time, since a camera takes whichever it sees first. */
function Steps({ view, onClose }: Omit<Props, "devices">) {
  const t = useDeviceStrings();
  const { common } = useStrings();
  const port = useQuery("app.status", {}).data?.port;
  const [address, setAddress] = useState<string>();
  const [round, setRound] = useState(0);
  const [step, setStep] = useState<keyof typeof t.steps>("trust");
  const { data, failure, expired, replaced } = useInvitation(
    address,
    JSON.stringify([port, round]),
  );
  const trust = step === "trust" && data?.trust;

  const { lan, port_enabled } = view.preferences;
  const closed = failure?.code === "conflict" && !(lan && port_enabled) && !isLocked(view, "lan");
  const turnOn = () => update(port_enabled ? { lan: true } : { lan: true, port_enabled: true });
  // The steps before may have taken most of a code's life.
  const go = (next: typeof step) => {
    setStep(next);
    if (next === "pair") setRound(round + 1);
  };

  return (
    <>
      {closed ? <p>{t.closed}</p> : <FailureNote failure={failure} />}
      {!data && !failure && <Skeleton />}
      {data?.trust && <Segmented label={t.step} options={t.steps} value={step} onValue={go} />}
      {trust && <TrustStep trust={trust} />}
      {data && !trust && replaced && <Skeleton />}
      {data &&
        !trust &&
        !replaced &&
        (expired ? <Note tone="warning">{t.expired}</Note> : <CodeStep {...data} />)}
      {data && data.addresses.length > 1 && (
        <Select
          label={t.address}
          options={Object.fromEntries(data.addresses.map((each) => [each, each]))}
          value={data.address}
          onValue={setAddress}
        />
      )}
      <div className="dialog-actions">
        <Button onClick={onClose}>{common.cancel}</Button>
        {closed && (
          <Button look="primary" onClick={turnOn}>
            {t.turnOn}
          </Button>
        )}
        {data && (
          <Button look={trust || expired ? "primary" : "outline"} onClick={() => go("pair")}>
            {trust ? t.next : t.newCode}
          </Button>
        )}
      </div>
    </>
  );
}

function TrustStep({ trust: { guide, fingerprint } }: { trust: Trust }) {
  const t = useDeviceStrings();
  return (
    <div className="pair-step">
      <p>{t.trustBody}</p>
      <QrCode link={guide} />
      <code>{guide.url}</code>
      <p className="hint">{t.fingerprint}</p>
      <code className="fingerprint">{fingerprint.replace(/((?:..:){7}..):/g, "$1\n")}</code>
    </div>
  );
}

function CodeStep({ link, code, address, expires_at }: Invitation) {
  const t = useDeviceStrings();
  const until = new Date(expires_at).toLocaleTimeString(useStrings().locale, {
    timeStyle: "short",
  });
  return (
    <div className="pair-step">
      <p>{t.codeBody}</p>
      <QrCode link={link} />
      <code>{address}</code>
      <strong className="pair-code">{code}</strong>
      <p className="hint">{t.worksUntil(until)}</p>
    </div>
  );
}
