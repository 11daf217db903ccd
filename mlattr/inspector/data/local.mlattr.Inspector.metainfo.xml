<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.mlattr.Inspector</id>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>LGPL-2.1-or-later</project_license>
  <name>MLIR Inspector</name>
  <summary>Look at the weights in a model</summary>
  <description>
    <p>
      MLIR Inspector opens MLIR text and bytecode of any dialect, safetensors and IREE archives. It
      says what a model holds, finds NaNs and infinities, and shows each weight as a map or a table.
    </p>
    <p>It also compares two models, and exports and replaces their weights.</p>
  </description>
  <launchable type="desktop-id">local.mlattr.Inspector.desktop</launchable>
  <provides>
    <binary>mlattr-inspector</binary>
    <mediatype>text/x-mlir</mediatype>
    <mediatype>application/x-mlir-bytecode</mediatype>
  </provides>
  <requires>
    <display_length compare="ge">360</display_length>
  </requires>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
  </supports>
  <content_rating type="oars-1.1"/>
</component>
