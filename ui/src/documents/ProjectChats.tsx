import { usePages } from "../api/query";
import { useStrings } from "../i18n";
import { Icon } from "../kit/Icon";
import { MoreButton } from "../kit/MoreButton";
import { FailureNote } from "../kit/Note";
import { formatDay } from "../lib/format";
import { paths } from "../lib/route";

export function ProjectChats({ project }: { project: string }) {
  const t = useStrings();
  const { items, failure, more } = usePages("conversations.list", { project });
  if (!items?.length) return <FailureNote failure={failure} />;
  return (
    <section className="stack project-chats" aria-label={t.projects.chats}>
      <h2>{t.projects.chats}</h2>
      <ul className="card">
        {items.map(({ id, title, updated_at }) => (
          <li key={id}>
            <a href={paths.chat(id)}>
              <Icon name="chat" />
              <span className="truncate">{title}</span>
              <span className="hint">{formatDay(updated_at, t.locale)}</span>
            </a>
          </li>
        ))}
      </ul>
      <FailureNote failure={failure} />
      <MoreButton more={more} />
    </section>
  );
}
