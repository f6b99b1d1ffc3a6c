<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tidemark-recording">
    <comment>Tidemark recording</comment>
    <icon name="tidemark"/>
    <glob pattern="*.tidemark"/>
    <magic priority="80">
      <match type="string" offset="0" value="TIDEMARK-RECORDING "/>
    </magic>
  </mime-type>
  <!-- Debian 12 has no type for JSON lines. -->
  <mime-type type="application/x-ndjson">
    <comment>JSON lines</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.jsonl"/>
    <glob pattern="*.ndjson"/>
  </mime-type>
</mime-info>
