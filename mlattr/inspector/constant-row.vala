// SPDX-License-Identifier: LGPL-2.1-or-later

[GtkTemplate (ui = "/local/mlattr/Inspector/ui/constant-row.ui")]
class Inspector.ConstantRow : Gtk.Box {
    [GtkChild] unowned Gtk.Label row_name;
    [GtkChild] unowned Gtk.Widget edit_mark;
    [GtkChild] unowned Gtk.Label row_origin;
    [GtkChild] unowned Gtk.Label row_type;
    [GtkChild] unowned Gtk.Label row_size;

    Mlattr.Constant? constant;

    public void show_constant (Mlattr.Constant? new_constant) {
        if (constant != null) {
            constant.notify.disconnect (update);
        }
        constant = new_constant;
        if (constant != null) {
            constant.notify.connect (update);
            update ();
        }
    }

    void update () {
        // A zero-width space lets a long name wrap after a dot.
        row_name.label = Format.name (constant).replace (".", ".\u200b");
        row_origin.label = Format.origin (constant) ?? "";
        row_origin.visible = row_origin.label != "";
        row_type.label = Format.value_type (constant);
        row_size.label = Format.size (constant);
        edit_mark.visible = constant.is_edited;
    }
}
