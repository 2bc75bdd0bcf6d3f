<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name" translatable="false">Baleen</string>
    <string name="channel_work">Work in progress</string>
    <string name="channel_news">Finished answers and imports</string>
    <string name="old_webview">Baleen needs Android System WebView %1$d or later, and this phone has %2$s. Update it in your app store.</string>
</resources>
