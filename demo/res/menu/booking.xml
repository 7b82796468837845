<?xml version="1.0" encoding="utf-8"?>
<menu xmlns:android="http://schemas.android.com/apk/res/android">
    <item android:id="@+id/my_tickets" android:title="@string/my_tickets" />
    <item android:id="@+id/clear_selection" android:title="@string/clear_selection" />
</menu>
