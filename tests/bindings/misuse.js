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
    if (plan?.call) {
        const [owner, name, ...args] = plan.call;
        return Mlattr[owner][name](...make(args));
    }
    if (plan?.bytes)
        return new Uint8Array(plan.bytes);
    if (plan?.answer !== undefined)
        return () => plan.answer;
    if (plan?.file)
        return Gio.File.new_for_path(plan.file);
    if (plan?.stream === 'input')
        return new Gio.MemoryInputStream();
    if (plan?.stream === 'output')
        return Gio.MemoryOutputStream.new_resizable();
    return plan;
}

const [, contents] = GLib.file_get_contents('calls.json');
for (const call of JSON.parse(new TextDecoder().decode(contents))) {
    const owner = call.class ? Mlattr[call.class] : Mlattr;
    const instance = make(call.instance), args = make(call.arguments);
    const method = (instance === null ? owner : owner.prototype)[call.name];
    try {
        method.apply(instance ?? owner, args);
        print('done');
    } catch (error) {
        if (!(error instanceof GLib.Error))
            throw error;
        print('refused');
    }
}
