<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="page">#101B1E</color>
    <color name="accent">#6FD0C5</color>
</resources>
