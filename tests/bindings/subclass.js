// SPDX-License-Identifier: LGPL-2.1-or-later
// Derives from each class, and prints what comes of using an instance.

import GObject from 'gi://GObject';
import Mlattr from 'gi://Mlattr?version=1.0';

function tryOut(name) {
    const Mine = GObject.registerClass({GTypeName: `Mine${name}`}, class extends Mlattr[name] {});
    const mine = new Mine();
    if (!(mine instanceof Mlattr.Immutable))
        return 'made';

    const results = [mine.describe(), mine.to_string?.(), mine.get_view?.(), mine.to_bytecode?.()];
    if (mine instanceof Mlattr.Type)
        results.push(Mlattr.TypeAttr.new(mine));
    if (mine instanceof Mlattr.Attribute)
        results.push(Mlattr.ArrayAttr.new([mine]));
    return results.some(Boolean) ? 'worked' : 'refused';
}

for (const name of ARGV) {
    try {
        print(tryOut(name));
    } catch {
        print('refused');
    }
}
