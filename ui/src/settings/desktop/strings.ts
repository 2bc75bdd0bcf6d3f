import { bilingual } from "../../i18n/bilingual";

const en = {
  title: "Desktop",
  options: {
    close_to_tray: "Keep running in the tray",
    start_at_login: "Start at login",
    notifications: "Notifications",
    look_for_updates: "Look for updates daily",
  },
  hints: {
    close_to_tray: "Closing the window leaves answers, imports and the port running.",
    start_at_login: "Baleen opens in the tray, if there is one.",
    notifications: "When an answer or an import ends while you are in another window.",
    look_for_updates: "Nothing is downloaded until you ask.",
  },
  commandLine: "Command line",
  inTerminal: "“baleen” works in your terminal.",
  otherVersion: (version: string) =>
    `Your terminal runs baleen ${version}, which cannot work with this app.`,
  broken: "Your terminal finds a “baleen” that does not run.",
  notOnPath: "“baleen” is not on your terminal’s PATH.",
  bundled: "This app’s own:",
  copyPath: "Copy the program’s path",
  updates: "Updates",
  check: "Check now",
  checking: "Checking…",
  current: "This is the latest version.",
  ready: (version: string) => `Version ${version} is downloaded, and its signature is good.`,
  install: "Install and restart",
};

const zh: typeof en = {
  title: "桌面",
  options: {
    close_to_tray: "关闭后留在托盘",
    start_at_login: "登录时启动",
    notifications: "通知",
    look_for_updates: "每天检查更新",
  },
  hints: {
    close_to_tray: "关闭窗口后，回答、导入和端口会继续运行。",
    start_at_login: "有托盘时，Baleen 会在托盘中启动。",
    notifications: "在你使用其他窗口时，回答或导入结束会通知你。",
    look_for_updates: "未经你的操作不会下载任何内容。",
  },
  commandLine: "命令行",
  inTerminal: "可以在终端中使用“baleen”。",
  otherVersion: (version) => `终端中的 baleen 是 ${version} 版，无法与本应用配合使用。`,
  broken: "终端中的“baleen”无法运行。",
  notOnPath: "终端的 PATH 中没有“baleen”。",
  bundled: "本应用自带的程序：",
  copyPath: "复制程序路径",
  updates: "更新",
  check: "立即检查",
  checking: "正在检查…",
  current: "已是最新版本。",
  ready: (version) => `${version} 版已下载，签名有效。`,
  install: "安装并重启",
};

export const useDesktopStrings = bilingual(en, zh);
