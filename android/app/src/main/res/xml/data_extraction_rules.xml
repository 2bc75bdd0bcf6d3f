<?xml version="1.0" encoding="utf-8"?>
<!-- From Android 12, allowBackup="false" stops backup to the cloud, but not the move to a new phone.
     Only what is named here moves, so no key, token or setting ever does. -->
<data-extraction-rules>
    <device-transfer>
        <include domain="file" path="data/baleen.db" />
        <include domain="file" path="data/baleen.db-wal" />
        <include domain="file" path="data/blobs" />
    </device-transfer>
</data-extraction-rules>
