<?xml version="1.0" encoding="utf-8"?>
<resources>
    <style name="Marquee" parent="android:Theme.Material.Light.DarkActionBar">
        <item name="android:colorPrimary">#8E1B3A</item>
        <item name="android:colorPrimaryDark">#65122A</item>
        <item name="android:colorAccent">#8E1B3A</item>
    </style>
</resources>
