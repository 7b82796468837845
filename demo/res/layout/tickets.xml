<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent"
    android:layout_height="match_parent"
    android:orientation="vertical"
    android:padding="16dp">

    <TextView
        android:id="@+id/tickets"
        android:layout_width="match_parent"
        android:layout_height="0dp"
        android:layout_weight="1"
        android:lineSpacingExtra="8dp"
        android:textAppearance="@android:style/TextAppearance.Material.Subhead" />

    <Button
        android:id="@+id/refund"
        android:layout_width="match_parent"
        android:layout_height="48dp"
        android:text="@string/refund" />
</LinearLayout>
