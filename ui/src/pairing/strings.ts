import { bilingual } from "../i18n/bilingual";

const en = {
  trustTitle: "Trust Baleen on this device",
  trustBody:
    "Your computer has a certificate that encrypts the connection. Install it once. It cannot vouch for any site on the internet.",
  system: "Kind of device",
  systems: { android: "Android", ios: "iPhone, iPad", other: "Computer" },
  download: "Download the certificate",
  steps: {
    android: [
      "Download the certificate. If the browser asks, keep the file.",
      "In Settings, search for “CA certificate”. Choose “Install anyway”, then baleen-ca.crt.",
      "In Settings, search for “Trusted credentials”. Under “User”, open “Baleen local CA” and compare its SHA-256 fingerprint.",
    ],
    ios: [
      "Download the certificate in Safari, and allow the profile.",
      "Open Settings › Profile Downloaded › More Details › “Baleen local CA”, and compare its SHA-256 fingerprint. Then go back and install it.",
      "In Settings › General › About › Certificate Trust Settings, turn it on.",
    ],
    other: [
      "Download the certificate, open it, and compare its SHA-256 fingerprint.",
      "Add it to the trusted authorities of the system, or of the browser.",
    ],
  },
  compare:
    "The fingerprint must match the one on the computer that runs Baleen, below the QR code. If it differs, remove the certificate.",
  waiting: "This page changes once the certificate is trusted.",
  proceed: "Continue to pairing",
  trustedTitle: "This device trusts Baleen",
  trustedBody: "Now scan the second QR code on your computer, or continue and type its code.",
  pairTitle: "Pair this device",
  pairBody:
    "The code is on your computer, in Baleen’s Settings under “Pair a device”. On a server, run “baleen pair”.",
  code: "Pairing code",
  name: "Name of this device",
  pair: "Pair",
  shareWaits: "What you shared is waiting. It will be offered once this device is paired.",
  distrusted:
    "This device does not trust Baleen’s certificate yet. Until it does, others on the network could read the connection, and the app cannot be installed.",
  openGuide: "Install the certificate",
  install: "After pairing, choose “Install app” or “Add to Home screen” in the browser’s menu.",
  installOnIos:
    "After pairing, tap Share › Add to Home Screen. If the installed app asks again, type a new code.",
  useToken: "Sign in with the token instead",
  token: "Token",
  signIn: "Sign in",
};

const zh: typeof en = {
  trustTitle: "让此设备信任 Baleen",
  trustBody: "你的电脑用一份证书来加密连接，只需安装一次。它无法为互联网上的任何网站作担保。",
  system: "设备类型",
  systems: { android: "Android", ios: "iPhone、iPad", other: "电脑" },
  download: "下载证书",
  steps: {
    android: [
      "下载证书。如果浏览器询问，请选择保留。",
      "在“设置”中搜索“CA 证书”，选择“仍然安装”，再选择 baleen-ca.crt。",
      "在“设置”中搜索“信任的凭据”，在“用户”下打开“Baleen local CA”，核对 SHA-256 指纹。",
    ],
    ios: [
      "用 Safari 下载证书，并允许下载描述文件。",
      "打开“设置 › 已下载描述文件 › 更多详细信息 › Baleen local CA”，核对 SHA-256 指纹，然后返回并安装。",
      "在“设置 › 通用 › 关于本机 › 证书信任设置”中打开它的开关。",
    ],
    other: ["下载并打开证书，核对 SHA-256 指纹。", "把它加入系统或浏览器信任的证书颁发机构。"],
  },
  compare: "指纹必须与运行 Baleen 的电脑上、二维码下方显示的一致。如果不一致，请删除该证书。",
  waiting: "证书受到信任后，本页会自动更新。",
  proceed: "继续配对",
  trustedTitle: "此设备已信任 Baleen",
  trustedBody: "现在请扫描电脑上的第二个二维码，或继续并输入配对码。",
  pairTitle: "配对此设备",
  pairBody:
    "在电脑上打开 Baleen 的设置，点击“配对设备”即可看到配对码。服务器上请运行“baleen pair”。",
  code: "配对码",
  name: "此设备的名称",
  pair: "配对",
  shareWaits: "你分享的内容还在，配对完成后即可添加。",
  distrusted:
    "此设备尚未信任 Baleen 的证书。在此之前，同一网络中的其他人可能窃听连接，应用也无法安装。",
  openGuide: "安装证书",
  install: "配对后，在浏览器菜单中选择“安装应用”或“添加到主屏幕”。",
  installOnIos: "配对后，点按“分享 › 添加到主屏幕”。如果装好的应用再次要求配对，请输入新的配对码。",
  useToken: "改用令牌登录",
  token: "令牌",
  signIn: "登录",
};

export const usePairingStrings = bilingual(en, zh);
