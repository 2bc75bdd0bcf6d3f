<?xml version="1.0" encoding="utf-8"?>
<resources>
    <!-- Shown until the page says what its own colour is. -->
    <color name="page">#FBFAF7</color>
    <color name="accent">#0A6870</color>
</resources>
