import { useEffect, useState } from "react";
import type { Result } from "../api/cache";
import { call } from "../api/client";
import { toFailure } from "../api/failure";
import type { Invitation } from "../api/generated";
import { report } from "../kit/toasts";
import { turns } from "../lib/turns";

/** The runtime holds one code, so an old call must not overtake a new one. */
const inTurn = turns();

/** A pairing code for as long as it is on screen. A change of `occasion` makes a new one. */
export function useInvitation(address: string | undefined, occasion: string) {
  const [result, setResult] = useState<Result<Invitation> & { key?: string }>({});
  const key = `${address} ${occasion}`;
  const [expired, setExpired] = useState(false);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    inTurn(() => call("devices.invite", { address })).then(
      (data) => {
        setResult({ data, key });
        setExpired(false);
        timer = setTimeout(setExpired, data.expires_at - Date.now(), true);
      },
      (error) => setResult({ failure: toFailure(error) }),
    );
    return () => {
      inTurn(() => call("devices.withdraw", {}))
        .catch(report)
        .finally(() => clearTimeout(timer));
    };
  }, [address, key]);

  return { ...result, expired, replaced: result.key !== key };
}
