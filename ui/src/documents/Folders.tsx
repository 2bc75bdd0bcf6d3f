import { call } from "../api/client";
import type { WatchedFolder } from "../api/generated";
import { useQuery } from "../api/query";
import { transport } from "../api/transport";
import { ask } from "../kit/ask";
import { IconButton } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { FailureNote, Note } from "../kit/Note";
import { type DocumentStrings, useDocumentStrings } from "./strings";

export async function askForFolder(project: string | undefined, { folders: t }: DocumentStrings) {
  const watch = (path: string) => call("folders.watch", { path, project });
  if (transport.shell) {
    const path = await (await transport.shell()).pickFolder(t.add);
    if (path) await watch(path);
    return;
  }
  ask({
    title: t.add,
    body: `${t.hint} ${t.addBody}`,
    field: { label: t.path },
    confirm: t.confirm,
    run: watch,
  });
}

export function Folders({ project }: { project?: string }) {
  const t = useDocumentStrings().folders;
  const { data, failure } = useQuery("folders.list", { project });
  if (!data?.items.length) return <FailureNote failure={failure} />;
  return (
    <ul className="card documents" aria-label={t.title}>
      {data.items.map((folder) => (
        <Folder key={folder.id} {...folder} />
      ))}
    </ul>
  );
}

function Folder({ id, path, fault }: WatchedFolder) {
  const t = useDocumentStrings().folders;
  const confirmStop = () =>
    ask({
      title: t.stopTitle,
      body: t.stopBody,
      confirm: t.stopConfirm,
      run: () => call("folders.unwatch", { id }),
    });
  return (
    <li className="chip folder" data-state={fault ? "failed" : "ready"}>
      <div className="chip-face">
        <span className="chip-icon">
          <Icon name="folder" />
        </span>
        <span className="chip-text">
          <span>{path}</span>
          <span className="hint">{t.watched}</span>
        </span>
      </div>
      <IconButton icon="close" label={t.stop(path)} onClick={confirmStop} />
      {fault && (
        <Note tone="danger" detail={fault.message}>
          {t.failed}
        </Note>
      )}
    </li>
  );
}
