// SPDX-License-Identifier: LGPL-2.1-or-later

/* These helpers for widgets and actions are shared by several pages. */
namespace Inspector {
    void remove_children (Gtk.Box box) {
        while (box.get_first_child () != null) {
            box.remove (box.get_first_child ());
        }
    }

    void enable_action (ActionMap actions, string name, bool is_enabled) {
        ((SimpleAction) actions.lookup_action (name)).set_enabled (is_enabled);
    }

    /** Stands in for PropertyAction, which would keep the owner of the actions alive. */
    void add_property_action (ActionMap actions, string name, Object owner, string property) {
        var action = new SimpleAction.stateful (name, null, false);

        owner.bind_property (property, action, "state", SYNC_CREATE | BIDIRECTIONAL,
            (binding, from, ref to) => {
                to.set_variant (new Variant.boolean (from.get_boolean ()));
                return true;
            },
            (binding, from, ref to) => {
                // The binding of get_variant() frees what it does not own.
                to.set_boolean (from.dup_variant ().get_boolean ());
                return true;
            });
        actions.add_action (action);
    }
}
