import { bilingual } from "../i18n/bilingual";

const en = {
  title: "Shared with Baleen",
  body: "This goes into a new chat’s draft, and nothing is sent yet. If you did not share it, discard it.",
  empty: "The share held no text, link or file. Try sharing it in another form.",
  offline: "Baleen cannot be reached. The share waits on this device until it can.",
  add: "Add to draft",
  discard: "Discard",
  later: "Keep for later",
};

const zh: typeof en = {
  title: "分享到 Baleen",
  body: "以下内容将放入新对话的草稿，暂不会发送。如果不是你分享的，请丢弃。",
  empty: "这次分享不含文字、链接或文件。请换一种方式分享。",
  offline: "暂时连不上 Baleen。分享的内容会留在这台设备上，等连上后再添加。",
  add: "加入草稿",
  discard: "丢弃",
  later: "留到以后",
};

export const useShareStrings = bilingual(en, zh);
