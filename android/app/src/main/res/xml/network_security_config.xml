<?xml version="1.0" encoding="utf-8"?>
<!-- Binds the WebView and Java libraries, which have nothing to fetch. The runtime opens its own sockets,
     so it can still reach a model server over plain HTTP. -->
<network-security-config>
    <base-config cleartextTrafficPermitted="false" />
</network-security-config>
