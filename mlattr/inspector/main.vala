// SPDX-License-Identifier: LGPL-2.1-or-later

/** GApplication would fold `..` as text, and take `run:1/model.mlir` for an address. */
string[] resolve_paths (string[] arguments) throws Error {
    var resolved = arguments;
    var has_options = true;

    for (var i = 1; i < arguments.length; i++) {
        var argument = arguments[i];

        if (has_options && argument.has_prefix ("-")) {
            has_options = argument != "--";
        } else if (Uri.peek_scheme (argument) == null || !(":/" in argument)) {
            resolved[i] = Mlattr.file_new_for_path (argument).get_path ();
        }
    }
    return resolved;
}

int main (string[] args) {
    Intl.setlocale ();
    Inspector.Application.bind_translations (Inspector.LOCALE_DIR);
    try {
        var arguments = resolve_paths (args);

        return new Inspector.Application ().run (arguments);
    } catch (Error error) {
        printerr ("mlattr-inspector: %s\n", Mlattr.escape_text (error.message));
        return 1;
    }
}
