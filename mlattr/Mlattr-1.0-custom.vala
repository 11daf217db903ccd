// SPDX-License-Identifier: LGPL-2.1-or-later
// What the GIR cannot say. Vala's foreach and [] look for these two names.

namespace Mlattr {
    public sealed class Document : GLib.Object {
        public uint size {
            [CCode (cname = "mlattr_document_get_n_constants")]
            get;
        }

        public new Constant? get (uint index) {
            return (Constant?) get_item (index);
        }
    }
}
