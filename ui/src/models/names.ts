import type { Strings } from "../i18n";

/** DeepSeek's two models go by what they are for; any other id is `<provider>/<model>`. */
export function describeModel(id: string, t: Strings): { name: string; hint: string } {
  if (id === "deepseek-flash") return { name: t.models.quick, hint: t.models.quickHint };
  if (id === "deepseek-v4-pro") return { name: t.models.expert, hint: t.models.expertHint };
  const slash = id.indexOf("/");
  return { name: id.slice(slash + 1), hint: id.slice(0, Math.max(0, slash)) };
}
