<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: LGPL-2.1-or-later -->
<gresources>
  <gresource prefix="/local/mlattr/Inspector">
    <file alias="gtk/help-overlay.ui">ui/help-overlay.ui</file>
    <file alias="icons/scalable/apps/local.mlattr.Inspector.svg">data/local.mlattr.Inspector.svg</file>
    <file alias="style.css">ui/style.css</file>
    <file>ui/activity-bar.ui</file>
    <file>ui/comparison-page.ui</file>
    <file>ui/constant-page.ui</file>
    <file>ui/constant-row.ui</file>
    <file>ui/context-view.ui</file>
    <file>ui/line-row.ui</file>
    <file>ui/model-view.ui</file>
    <file>ui/numbers-view.ui</file>
    <file>ui/operation-view.ui</file>
    <file>ui/overview-page.ui</file>
    <file>ui/program-page.ui</file>
    <file>ui/sidebar.ui</file>
    <file>ui/window.ui</file>
  </gresource>
</gresources>
