<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name" translatable="false">Baleen</string>
    <string name="channel_work">Work in progress</string>
    <string name="channel_news">Finished answers and imports</string>
</resources>
