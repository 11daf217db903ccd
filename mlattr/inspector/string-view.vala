// SPDX-License-Identifier: LGPL-2.1-or-later

/** Lists the elements of a constant that holds strings. */
class Inspector.StringView : Adw.Bin {
    /** Formats a line only when it scrolls into view. */
    class Lines : Object, ListModel {
        /** A sparse constant may have more elements than a list can scroll through. */
        const int64 MAX_ELEMENTS = 1000000;

        Mlattr.ElementsAttr value;

        public Lines (Mlattr.ElementsAttr value) {
            this.value = value;
        }

        public Type get_item_type () {
            return typeof (Gtk.StringObject);
        }

        public uint get_n_items () {
            return (uint) int64.min (value.get_n_elements (), MAX_ELEMENTS + 1);
        }

        public Object? get_item (uint position) {
            return position < get_n_items () ? new Gtk.StringObject (format_line (position)) : null;
        }

        string format_line (uint index) {
            if (index == MAX_ELEMENTS) {
                return _("and %s more").printf (Format.integer (value.get_n_elements () - index));
            }
            try {
                return Format.element (value, index);
            } catch (Error error) {
                return Mlattr.escape_text (error.message);
            }
        }
    }

    Gtk.ListView list;

    construct {
        var factory = new Gtk.SignalListItemFactory ();
        factory.setup.connect ((item) => {
            ((Gtk.ListItem) item).child = new Gtk.Label (null) { xalign = 0, ellipsize = END };
        });
        factory.bind.connect ((object) => {
            var item = (Gtk.ListItem) object;
            ((Gtk.Label) item.child).label = ((Gtk.StringObject) item.item).string;
        });

        list = new Gtk.ListView (null, factory);
        list.add_css_class ("monospace");
        list.add_css_class ("strings");
        list.update_property (Gtk.AccessibleProperty.LABEL, _("Elements"), -1);
        child = new Gtk.ScrolledWindow () { child = list, hscrollbar_policy = NEVER };
    }

    public void show_value (Mlattr.ElementsAttr value) {
        list.model = new Gtk.NoSelection (new Lines (value));
    }
}
