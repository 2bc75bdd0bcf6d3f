import { createStore } from "./store";

export type Route =
  | { page: "chat"; conversation?: string; project?: string }
  | { page: "documents"; project?: string }
  | { page: "settings" };

export const paths = {
  newChat: (project?: string) => (project ? `#/projects/${project}/new` : "#/"),
  chat: (id: string) => `#/chats/${id}`,
  documents: (project?: string) => (project ? `#/projects/${project}` : "#/documents"),
  settings: "#/settings",
};

function parse(hash: string): Route {
  const [, section, id, action] = hash.split("/");
  if (section === "chats" && id) return { page: "chat", conversation: id };
  if (section === "projects" && id) {
    return action === "new" ? { page: "chat", project: id } : { page: "documents", project: id };
  }
  if (section === "documents" || section === "settings") return { page: section };
  return { page: "chat" };
}

export const route = createStore(parse(location.hash));
addEventListener("hashchange", () => route.set(parse(location.hash)));

export function navigate(path: string) {
  location.hash = path;
  // `hashchange` comes a task later, and a key pressed in between would go to the old page.
  route.set(parse(path));
}
