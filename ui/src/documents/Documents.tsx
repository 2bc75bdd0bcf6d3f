import { useState } from "react";
import { invalidate } from "../api/cache";
import { call } from "../api/client";
import { failure } from "../api/failure";
import { useQuery } from "../api/query";
import { useDropTarget } from "../files/drops";
import { FilePicker } from "../files/FilePicker";
import { Intake } from "../files/intake";
import { projectActions } from "../history/actions";
import { useStrings } from "../i18n";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { SearchField } from "../kit/fields";
import { LinkButton } from "../kit/LinkButton";
import { MenuButton } from "../kit/MenuButton";
import { FailureNote } from "../kit/Note";
import { navigate, paths } from "../lib/route";
import { TopBar } from "../shell/TopBar";
import { DocumentList } from "./DocumentList";
import { DocumentSearch } from "./DocumentSearch";
import { askForFolder, Folders } from "./Folders";
import { MeaningState } from "./MeaningState";
import { ProjectChats } from "./ProjectChats";
import { useDocumentStrings } from "./strings";
import "./documents.css";

/** The library, or a project with its files and chats. */
export function Documents({ project: id }: { project?: string }) {
  const t = useStrings();
  const words = useDocumentStrings();
  const { data: projects, failure: unlisted } = useQuery("projects.list", id ? {} : null);
  const project = projects?.items.find((other) => other.id === id);
  const mayNamePaths = useQuery("app.status", {}).data?.can.name_paths;
  const [intake] = useState(() => new Intake({ project: id }, () => invalidate("documents")));
  const [query, setQuery] = useState("");
  const add: Intake["add"] = (incoming) => {
    // Search results would hide the new files, and why any of them cannot be read.
    setQuery("");
    return intake.add(incoming);
  };
  useDropTarget(t.documents.drop, add);
  const title = id ? project?.name : t.shell.documents;
  const confirmReindex = () =>
    ask({
      title: words.reindexTitle,
      body: words.reindexBody,
      confirm: words.reindex,
      run: () => call("documents.reindex", { project: id }),
    });

  return (
    <>
      <TopBar title={title} />
      <div className="scroll">
        <div className="page column stack">
          {!projects && <FailureNote failure={unlisted} />}
          {projects && !project && <FailureNote failure={failure("not_found")} />}
          {title && (
            <>
              <div className="documents-head">
                <div>
                  <h1 className="title">{title}</h1>
                  <p className="lead">{id ? t.projects.intro : t.documents.intro}</p>
                </div>
                {project && (
                  <div className="documents-actions">
                    <Button
                      look="primary"
                      icon="compose"
                      onClick={() => navigate(paths.newChat(id))}
                    >
                      {t.projects.newChat}
                    </Button>
                    <MenuButton
                      label={t.common.actionsFor(title)}
                      items={projectActions(project, t)}
                    />
                  </div>
                )}
              </div>
              <section className="stack" aria-label={t.documents.files}>
                <div className="documents-actions">
                  <SearchField label={t.documents.search} value={query} onValue={setQuery} />
                  <div className="documents-actions documents-add">
                    {mayNamePaths && (
                      <Button icon="folder" onClick={() => askForFolder(id, words)}>
                        {words.folders.add}
                      </Button>
                    )}
                    <FilePicker id="add-files" onPick={add}>
                      {(open) => (
                        <Button look={id ? "outline" : "primary"} icon="plus" onClick={open}>
                          {t.documents.add}
                        </Button>
                      )}
                    </FilePicker>
                    <MenuButton
                      label={t.common.actionsFor(t.documents.files)}
                      items={[{ label: words.reindexAll, icon: "retry", run: confirmReindex }]}
                    />
                  </div>
                </div>
                <MeaningState
                  remedy={<LinkButton href={paths.settings}>{words.meaning.settings}</LinkButton>}
                />
                {!query.trim() && <Folders project={id} />}
                {query.trim() ? (
                  <DocumentSearch query={query.trim()} project={id} />
                ) : (
                  <DocumentList project={id} intake={intake} />
                )}
              </section>
              {id && <ProjectChats project={id} />}
            </>
          )}
        </div>
      </div>
    </>
  );
}
