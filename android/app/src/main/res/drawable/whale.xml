<?xml version="1.0" encoding="utf-8"?>
<!-- The whale of icons/icon.svg, inside the part that no launcher's mask cuts off. -->
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="108dp"
    android:height="108dp"
    android:viewportWidth="108"
    android:viewportHeight="108">
    <group android:translateX="21" android:translateY="22">
        <path android:fillColor="#FBFAF4" android:pathData="@string/whale_outline" />
        <path android:fillColor="#095860" android:pathData="M27,30 a2,2 0 1,0 4,0 a2,2 0 1,0 -4,0 z" />
        <group>
            <clip-path android:pathData="M8.05,36 H25 c6,0 10.5,4.5 11,12.3 c-2.4,0.5 -5.1,0.7 -8,0.7 C16.2,49 8.7,44.5 8.05,36 z" />
            <path android:fillColor="#8FDCD2" android:pathData="M6,35 h32 v16 H6 z" />
            <path
                android:pathData="M14,35 v16 M19.5,35 v16 M25,35 v16 M30.5,35 v16"
                android:strokeWidth="2"
                android:strokeColor="#095860" />
        </group>
    </group>
</vector>
