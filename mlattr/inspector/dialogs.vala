// SPDX-License-Identifier: LGPL-2.1-or-later

/* Messages and questions. A question throws IOError.CANCELLED if the user backs out. */
namespace Inspector.Dialogs {
    async void tell (Gtk.Window parent, string heading, string body) {
        var dialog = new Adw.MessageDialog (parent, heading, body);
        dialog.add_response ("close", _("_Close"));
        dialog.default_response = "close";
        yield run (dialog);
    }

    /** Returns whether to save before closing. */
    async bool ask_to_save (Gtk.Window parent, File file) throws Error {
        var dialog = new Adw.MessageDialog (
            parent, _("Save Changes?"),
            _("“%s” has replaced constants, which are lost unless saved.")
            .printf (Format.file_name (file)));
        dialog.add_response ("close", _("_Cancel"));
        dialog.add_response ("discard", _("_Discard"));
        dialog.add_response ("save", _("_Save"));
        dialog.set_response_appearance ("discard", DESTRUCTIVE);
        dialog.set_response_appearance ("save", SUGGESTED);
        dialog.default_response = "save";
        return (yield ask (dialog)) == "save";
    }

    /** Asks whether to go on. */
    async void confirm (Gtk.Window parent, string heading, string body, string verb,
                        Adw.ResponseAppearance appearance = DESTRUCTIVE) throws Error {
        var dialog = new Adw.MessageDialog (parent, heading, body);
        dialog.add_response ("close", _("_Cancel"));
        dialog.add_response ("confirm", verb);
        dialog.set_response_appearance ("confirm", appearance);
        dialog.default_response = "close";
        yield ask (dialog);
    }

    async void confirm_overwrite (Gtk.Window parent, File file) throws Error {
        yield confirm (parent, _("Overwrite Weights?"),
                       _("“%s” has weights that would be lost.").printf (Format.file_name (file)),
                       _("_Overwrite"));
    }

    async string ask (Adw.MessageDialog dialog) throws Error {
        var response = yield run (dialog);
        if (response == dialog.close_response) {
            throw new IOError.CANCELLED ("The question was dismissed");
        }
        return response;
    }

    async string run (Adw.MessageDialog dialog) {
        string? answer = null;

        var handler = dialog.response.connect ((response) => {
            if (answer == null) {
                answer = response;
                Idle.add (run.callback);
            }
        });
        dialog.present ();
        yield;

        dialog.disconnect (handler);
        return answer;
    }
}
