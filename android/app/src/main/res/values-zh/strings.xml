<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="channel_work">进行中的任务</string>
    <string name="channel_news">已完成的回答和导入</string>
</resources>
