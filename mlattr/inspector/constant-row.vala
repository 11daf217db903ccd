// SPDX-License-Identifier: LGPL-2.1-or-later

[GtkTemplate (ui = "/local/mlattr/Inspector/ui/constant-row.ui")]
class Inspector.ConstantRow : Gtk.Box {
    [GtkChild] unowned Gtk.Label name_label;
    [GtkChild] unowned Gtk.Label type_label;
    [GtkChild] unowned Gtk.Label size_label;

    public void show_constant (Mlattr.Constant constant) {
        name_label.label = Format.name (constant);
        type_label.label = Format.value_type (constant);
        size_label.label = Format.size (constant);
    }
}
