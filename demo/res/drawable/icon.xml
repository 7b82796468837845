<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp"
    android:height="48dp"
    android:viewportWidth="24"
    android:viewportHeight="24">
    <path android:fillColor="#8E1B3A" android:pathData="M7,3h10v10H7zM3,10h3v5h12v-5h3v11h-3v-3H6v3H3z" />
</vector>
