import { useState } from "react";
import { useQuery } from "../api/query";
import { useStrings } from "../i18n";
import { IconButton } from "../kit/Button";
import { SearchField } from "../kit/fields";
import { FailureNote } from "../kit/Note";
import { paths } from "../lib/route";
import { NavLink } from "../shell/Sidebar";
import { createProject } from "./actions";
import { History } from "./History";
import { HistorySearch } from "./HistorySearch";
import "./history.css";

/** The middle of the sidebar: projects and past chats, or what a search of the chats found. */
export function Browse() {
  const t = useStrings();
  const [query, setQuery] = useState("");
  return (
    <>
      <div className="browse-search">
        <SearchField label={t.history.search} value={query} onValue={setQuery} />
      </div>
      <div className="scroll browse">
        {query.trim() ? (
          <HistorySearch query={query.trim()} />
        ) : (
          <>
            <Projects />
            <History />
          </>
        )}
      </div>
    </>
  );
}

function Projects() {
  const t = useStrings();
  const { data, failure } = useQuery("projects.list", {});
  return (
    <section>
      <div className="browse-heading">
        <h2 className="eyebrow">{t.projects.title}</h2>
        <IconButton icon="plus" label={t.projects.create} onClick={() => createProject(t)} />
      </div>
      <FailureNote failure={failure} />
      {data?.items.map(({ id, name }) => (
        <NavLink key={id} href={paths.documents(id)} icon="folder" label={name} />
      ))}
    </section>
  );
}
