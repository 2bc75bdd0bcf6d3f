<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="channel_work">进行中的任务</string>
    <string name="channel_news">已完成的回答和导入</string>
    <string name="old_webview">Baleen 需要 Android System WebView %1$d 或更高版本，本机为 %2$s。请在应用商店中更新。</string>
</resources>
