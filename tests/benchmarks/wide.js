// SPDX-License-Identifier: LGPL-2.1-or-later
// Times samples as wide_calls.py does in Python, and prints the answers as JSON.
//
// usage: gjs -m wide.js SAMPLES.json BATCH_SECONDS

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Mlattr from 'gi://Mlattr?version=1.0';
import System from 'system';

const [path, batchSeconds] = System.programArgs;

function bind(what, values) {
    const owner = what.owner ? Mlattr[what.owner] : Mlattr;
    const name = what.name.replace(/_$/, '');
    return what.is_method ? owner.prototype[name].bind(...values) : owner[name].bind(owner, ...values);
}

const makers = {
    plain: what => what,
    list: (_, items) => items,
    octets: (_, items) => items,
    item: (index, [items]) => items[index],
    first: (_, [model]) => model.get_item(0),
    input: name => Gio.File.new_for_path(name).read(null),
    after: (_, [first]) => first,
    bytes: text => new GLib.Bytes(new TextEncoder().encode(text)),
    file: name => Gio.File.new_for_path(name),
    stream: () => Gio.MemoryOutputStream.new_resizable(),
    callback: () => () => true,
    call: (what, values) => what.gives_list ? bind(what, values)()[0] : bind(what, values)(),
};

function repeat(call, count) {
    const start = GLib.get_monotonic_time();
    for (let i = 0; i < count; i++)
        call();
    return Math.max(GLib.get_monotonic_time() - start, 1) / 1e6;
}

function time(steps) {
    const values = [];
    let first = null;
    try {
        for (const [kind, what, places] of steps.slice(0, -1))
            values.push(makers[kind](what, places.map(place => values[place])));

        const [, what, places] = steps.at(-1);
        const call = bind(what, places.map(place => values[place]));
        let count = 1;
        first = repeat(call, 1);
        while (repeat(call, count) < batchSeconds)
            count *= 2;
        return [first, Math.min(repeat(call, count), repeat(call, count)) / count];
    } catch (error) {
        return first ? [first, null] : error.message;
    }
}

const answers = {};
const samples = JSON.parse(new TextDecoder().decode(GLib.file_get_contents(path)[1]));
for (const [key, steps] of Object.entries(samples)) {
    answers[key] = time(steps);
    System.gc();
}
print(JSON.stringify(answers));
