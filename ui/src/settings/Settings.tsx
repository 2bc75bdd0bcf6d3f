import type { SettingsView, Status } from "../api/generated";
import { useQuery } from "../api/query";
import { transport } from "../api/transport";
import { Devices } from "../devices/Devices";
import { ThisDevice } from "../devices/ThisDevice";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { CopyButton } from "../kit/CopyButton";
import { deferred } from "../kit/deferred";
import { Segmented } from "../kit/fields";
import { FailureNote } from "../kit/Note";
import { TopBar } from "../shell/TopBar";
import { Meaning } from "./Meaning";
import { Models } from "./Models";
import { Port } from "./Port";
import { Providers } from "./Providers";
import { bind, isLocked } from "./preferences";
import { Row, Section } from "./Row";
import { SystemPrompt } from "./SystemPrompt";
import { useSettingsStrings } from "./strings";

const Desktop = deferred(async () => (await import("./desktop/Desktop")).Desktop);

export function Settings() {
  const t = useStrings();
  const { data: view, failure } = useQuery("settings.get", {});
  const status = useQuery("app.status", {}).data;
  return (
    <>
      <TopBar title={t.shell.settings} />
      <div className="scroll">
        <div className="page column stack">
          <h1 className="title">{t.shell.settings}</h1>
          <FailureNote failure={failure} />
          {view && status ? (
            <>
              <Providers />
              <Models view={view} />
              <Meaning view={view} />
              <Appearance view={view} />
              <SystemPrompt view={view} />
              {!status.paired && <Port view={view} port={status.port} mayShare={status.can.lan} />}
              {status.can.lan && <Devices view={view} mayNamePaths={status.can.name_paths} />}
              <ThisDevice paired={status.paired} />
              {transport.shell && <Desktop />}
              <About status={status} />
            </>
          ) : (
            !failure && <Skeleton />
          )}
        </div>
      </div>
    </>
  );
}

function Appearance({ view }: { view: SettingsView }) {
  const t = useSettingsStrings();
  // Each language is named in itself, so that it can be found from the other.
  const languages = { system: t.systemLanguage, en: "English", zh: "简体中文" };
  return (
    <Section title={t.appearance}>
      <div className="card">
        <Row label={t.theme} locked={isLocked(view, "theme")}>
          <Segmented label={t.theme} options={t.themes} {...bind(view, "theme")} />
        </Row>
        <Row label={t.language} locked={isLocked(view, "language")}>
          <Segmented label={t.language} options={languages} {...bind(view, "language")} />
        </Row>
      </div>
    </Section>
  );
}

function About({ status }: { status: Status }) {
  const t = useSettingsStrings();
  return (
    <Section title={t.about}>
      <div className="card">
        {/* Android lets nobody into an app's folder. */}
        {!transport.android && (
          <Row label={t.dataFolder} hint={<code>{status.data_dir}</code>}>
            <CopyButton label={t.copyPath} text={status.data_dir} />
          </Row>
        )}
        <Row label={t.version}>Baleen {status.version}</Row>
      </div>
    </Section>
  );
}
