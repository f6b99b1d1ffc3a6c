<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The format wants a reversed domain, and the project has none: "invalid" is reserved. -->
  <id>invalid.tidemark.tidemark</id>
  <name>Tidemark</name>
  <summary>Monitor and debugger for stream windows</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      Tidemark shows open windows, the watermark and fired results as a stream plays. It explains why a window has not
      fired and where an event went, and replays the stream at once under another late-data policy.
    </p>
    <p>It reads JSON and CSV from files, pipes, TCP, UDP, WebSocket, MQTT and Kafka.</p>
  </description>
  <launchable type="desktop-id">tidemark.desktop</launchable>
  <provides>
    <binary>tidemark</binary>
    <binary>tidemark-cli</binary>
    <mediatype>application/x-tidemark-recording</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
