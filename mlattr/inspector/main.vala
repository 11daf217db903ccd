// SPDX-License-Identifier: LGPL-2.1-or-later

int main (string[] args) {
    Intl.setlocale ();
    Intl.bindtextdomain (Inspector.GETTEXT_DOMAIN, Inspector.LOCALE_DIR);
    Intl.bind_textdomain_codeset (Inspector.GETTEXT_DOMAIN, "UTF-8");
    Intl.textdomain (Inspector.GETTEXT_DOMAIN);
    return new Inspector.Application ().run (args);
}
