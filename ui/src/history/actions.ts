import { call } from "../api/client";
import type { Conversation, Project } from "../api/generated";
import type { Strings } from "../i18n";
import { ask } from "../kit/ask";
import type { MenuItem } from "../kit/MenuButton";
import { navigate, paths, route } from "../lib/route";

export function conversationActions({ id, title }: Conversation, t: Strings): MenuItem[] {
  const rename = () =>
    ask({
      title: t.history.renameTitle,
      field: { label: t.history.titleLabel, initial: title },
      confirm: t.common.save,
      run: (title) => call("conversations.rename", { id, title }),
    });
  return renameAndDelete(t, rename, title, t.history.deleteBody, async () => {
    await call("conversations.delete", { id });
    const open = route.get();
    if (open.page === "chat" && open.conversation === id) navigate(paths.newChat());
  });
}

export function projectActions({ id, name }: Project, t: Strings): MenuItem[] {
  const rename = () =>
    ask({
      title: t.projects.renameTitle,
      field: { label: t.projects.name, initial: name },
      confirm: t.common.save,
      run: (name) => call("projects.rename", { id, name }),
    });
  return renameAndDelete(t, rename, name, t.projects.deleteBody, async () => {
    await call("projects.delete", { id });
    navigate(paths.newChat());
  });
}

export function createProject(t: Strings) {
  ask({
    title: t.projects.create,
    body: t.projects.createBody,
    field: { label: t.projects.name },
    confirm: t.common.create,
    run: async (name) => navigate(paths.documents((await call("projects.create", { name })).id)),
  });
}

function renameAndDelete(
  t: Strings,
  rename: () => void,
  name: string,
  body: string,
  run: () => Promise<void>,
): MenuItem[] {
  const title = t.common.deleteTitle(name);
  const confirm = () => ask({ title, body, confirm: t.common.delete, danger: true, run });
  return [
    { label: t.common.rename, icon: "pencil", run: rename },
    { label: t.common.delete, icon: "trash", danger: true, run: confirm },
  ];
}
