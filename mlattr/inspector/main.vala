// SPDX-License-Identifier: LGPL-2.1-or-later

int main (string[] args) {
    Intl.setlocale ();
    Environment.set_application_name (Inspector.APP_NAME);
    return new Inspector.Application ().run (args);
}
