// SPDX-License-Identifier: LGPL-2.1-or-later

int main (string[] args) {
    Intl.setlocale ();
    Inspector.Application.bind_translations (Inspector.LOCALE_DIR);
    return new Inspector.Application ().run (args);
}
