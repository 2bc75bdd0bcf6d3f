import { followBack } from "./back";
import { followTheme } from "./bars";

export { upload } from "./upload";

export function start() {
  followBack();
  followTheme();
}
