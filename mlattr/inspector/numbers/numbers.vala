// SPDX-License-Identifier: LGPL-2.1-or-later

/**
 * Holds what the map, the table and the statistics show. It reads all data, so create it in a
 * thread.
 */
class Inspector.Numbers {
    public Mlattr.ElementsAttr value { get; private set; }

    /** The integers behind the real values of a quantized constant. */
    public Mlattr.ElementsAttr? stored { get; private set; }

    public Mlattr.Distribution distribution { get; private set; }

    public Mlattr.Type element_type {
        get { return value.get_shaped_type ().get_element_type (); }
    }

    public Numbers (Mlattr.ElementsAttr value, Mlattr.ElementsAttr? stored, bool clips,
                    Cancellable cancellable) throws Error {
        this.value = value;
        this.stored = stored;
        distribution = new Mlattr.Distribution (value, clips, Histogram.N_BINS, cancellable);
    }

    /** Returns text such as `[2, 0, 5] = 0.25`. In a sparse constant, this searches all entries. */
    public string describe_element (int64 index) throws Error {
        var text = Format.element (value, index);

        if (stored == null) {
            return text;
        }
        // TRANSLATORS: “[2, 5] = 0.25, stored as 17”
        return _("%s, stored as %s")
            .printf (text, Mlattr.format_element (stored.get_element (index)));
    }
}
