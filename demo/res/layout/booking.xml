<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent"
    android:layout_height="match_parent"
    android:orientation="vertical"
    android:padding="16dp">

    <TextView
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:text="@string/film"
        android:textAppearance="@android:style/TextAppearance.Material.Headline" />

    <TextView
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:text="@string/showing" />

    <dev.droidconc.demo.SeatMapView
        android:id="@+id/seat_map"
        android:layout_width="match_parent"
        android:layout_height="0dp"
        android:layout_weight="1"
        android:contentDescription="@string/seat_map" />

    <TextView
        android:id="@+id/selection"
        android:layout_width="match_parent"
        android:layout_height="48dp"
        android:gravity="center"
        android:textAppearance="@android:style/TextAppearance.Material.Subhead" />

    <Button
        android:id="@+id/book"
        android:layout_width="match_parent"
        android:layout_height="48dp"
        android:text="@string/book" />
</LinearLayout>
