// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes the calls that test_misuse.py planned, and prints how each ended.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Mlattr from 'gi://Mlattr?version=1.0';

function make(plan) {
    if (Array.isArray(plan))
        return plan.map(make);
    if (plan?.bare)
        return new Mlattr[plan.bare]();
    if (plan?.parse)
        return Mlattr[plan.parse[0]].parse(plan.parse[1]);
    if (plan?.bytes || plan?.data)
        return new Uint8Array(plan.bytes ?? plan.data);
    if (plan?.stream)
        return Gio.MemoryOutputStream.new_resizable();
    return plan;
}

const [, contents] = GLib.file_get_contents('calls.json');
for (const call of JSON.parse(new TextDecoder().decode(contents))) {
    const owner = Mlattr[call.class], instance = make(call.instance);
    const method = (instance === null ? owner : owner.prototype)[call.name];
    try {
        method.apply(instance ?? owner, make(call.arguments));
        print('done');
    } catch (error) {
        if (!(error instanceof GLib.Error))
            throw error;
        print('refused');
    }
}
