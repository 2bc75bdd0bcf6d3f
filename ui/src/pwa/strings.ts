import { strings } from "../i18n";
import { bilingual } from "../i18n/bilingual";

const en = {
  updated: "Baleen has been updated. Reload to use the new version; your draft is kept.",
  offline: "Offline",
  offlineBody: "Baleen cannot be reached. You can read recent chats, and what you type is kept.",
};

const zh: typeof en = {
  updated: "Baleen 已更新。重新加载即可使用新版本，草稿会保留。",
  offline: "离线",
  offlineBody: "暂时连不上 Baleen。你仍可阅读最近的对话，输入的内容也会保留。",
};

export const usePwaStrings = bilingual(en, zh);
export const pwaStrings = () => (strings.get().locale === "en" ? en : zh);
