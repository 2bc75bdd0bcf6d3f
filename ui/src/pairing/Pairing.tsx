import { Boundary } from "../kit/Boundary";
import { Logo } from "../kit/Logo";
import { PairForm } from "./PairForm";
import { TrustGuide } from "./TrustGuide";
import "./pairing.css";

/** What `/pair` shows in place of the app. A code is asked for only over HTTPS. */
export const page = (
  <Boundary>
    <div className="pairing scroll">
      <main className="stack">
        <Logo size={48} />
        {location.protocol === "https:" ? <PairForm /> : <TrustGuide />}
      </main>
    </div>
  </Boundary>
);
