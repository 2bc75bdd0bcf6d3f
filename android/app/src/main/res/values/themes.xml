<?xml version="1.0" encoding="utf-8"?>
<resources>
    <!-- The page's prefers-color-scheme follows this theme. -->
    <style name="Theme.Baleen" parent="Theme.Material3.DayNight.NoActionBar">
        <item name="android:windowBackground">@color/page</item>
        <item name="android:colorControlActivated">@color/accent</item>
    </style>
</resources>
