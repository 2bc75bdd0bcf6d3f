<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="whale_outline" translatable="false">M8,34.5 C8,24.5 15,19 24.5,19 c8.5,0 12.7,5 15.7,10 c2,3.3 5.9,2.6 6,-1.5 v-2.3 c-3.6,-1.2 -5.6,-4.4 -5.6,-9.2 c3.9,0 6.7,1.3 8.3,4 c1.6,-2.7 4.4,-4 8.3,-4 c0,4.8 -2,8 -5.4,9.2 C53,40 44.5,49 28,49 C15.5,49 8,44 8,34.5 z</string>
</resources>
