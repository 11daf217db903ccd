// SPDX-License-Identifier: LGPL-2.1-or-later

/** Where a link leads: a page, and on it a constant or a line of the program. */
class Inspector.Destination {
    public Page page;
    public Mlattr.Constant? constant;
    public Mlattr.ListingLine? line;

    public Destination (Page page) {
        this.page = page;
    }

    public Destination.of_constant (Mlattr.Constant constant) {
        page = CONSTANT;
        this.constant = constant;
    }

    public Destination.of_line (Mlattr.ListingLine line) {
        page = PROGRAM;
        this.line = line;
    }
}
