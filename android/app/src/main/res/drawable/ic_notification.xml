<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="24dp"
    android:height="24dp"
    android:viewportWidth="54"
    android:viewportHeight="54">
    <group android:translateX="-5.5" android:translateY="-5.5">
        <path android:fillColor="#FFFFFF" android:pathData="@string/whale_outline" />
    </group>
</vector>
