<?xml version="1.0" encoding="utf-8"?>
<adaptive-icon xmlns:android="http://schemas.android.com/apk/res/android">
    <background android:drawable="@drawable/sea" />
    <foreground android:drawable="@drawable/whale" />
    <monochrome android:drawable="@drawable/whale" />
</adaptive-icon>
