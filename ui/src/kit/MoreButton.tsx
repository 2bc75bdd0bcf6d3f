import { useStrings } from "../i18n";
import { Button } from "./Button";

/** Follows a list for as long as there is `more` of it to show. */
export function MoreButton({ more }: { more?: (() => void) | null | false }) {
  const { common } = useStrings();
  return (
    more && (
      <Button className="more" onClick={more}>
        {common.more}
      </Button>
    )
  );
}
