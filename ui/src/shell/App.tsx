import { useQuery } from "../api/query";
import { Chat } from "../chat/Chat";
import { DropHint } from "../files/drops";
import { Questions } from "../kit/ask";
import { Boundary } from "../kit/Boundary";
import { Toasts } from "../kit/toasts";
import { route } from "../lib/route";
import { useStore } from "../lib/store";
import { reading } from "../reader/reading";
import { useAppearance } from "./appearance";
import { Banners } from "./Banners";
import { Sidebar } from "./Sidebar";
import { Damage, Documents, FirstRun, Gateway, Reader, Settings, Shares } from "./screens";
import "./shell.css";

export function App() {
  useAppearance();
  const damage = useQuery("app.status", {}).data?.damage;
  return (
    <>
      {damage ? <Damage damage={damage} /> : <Workspace />}
      <Questions />
      <Toasts />
    </>
  );
}

function Workspace() {
  const place = useStore(reading);
  return (
    <div className="shell" data-reading={place !== null}>
      <Sidebar />
      <main className="main">
        <Banners />
        <Boundary>
          <Page />
        </Boundary>
        <DropHint />
      </main>
      {place && <Reader place={place} />}
      <Shares />
    </div>
  );
}

function Page() {
  const current = useStore(route);
  const status = useQuery("app.status", {}).data;
  if (current.page === "settings") return <Settings />;
  if (current.page === "gateway") return <Gateway {...current} />;
  if (current.page === "documents") {
    return <Documents key={current.project} project={current.project} />;
  }
  if (status?.has_provider === false && !current.conversation)
    return <FirstRun project={current.project} />;
  return <Chat conversation={current.conversation} project={current.project} />;
}
