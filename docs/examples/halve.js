// SPDX-License-Identifier: LGPL-2.1-or-later
// Prints a slice of a weight, halves the weight and saves the model.
//
// usage: gjs -m halve.js digits.mlirbc halved.mlirbc

import Gio from 'gi://Gio';
import Mlattr from 'gi://Mlattr?version=1.0';
import System from 'system';

function toFloats(view) {
    const bytes = view.convert(Mlattr.Type.parse('f32')).copy_range(0, view.get_n_elements());
    return new Float32Array(bytes.buffer);
}

const [input, output] = System.programArgs.map(path => Gio.File.new_for_path(path));
const model = Mlattr.Document.new_from_file(input, null);
for (let i = 0; i < model.get_n_constants(); i++) {
    const constant = model.get_constant(i);
    print(`${constant.get_name()}: ${constant.get_value_type().to_string()}`);
}

const weight = model.lookup('fc2.weight').get_value();
const slice = weight.get_view().subview([1, 0], [1, 3], [1, 2]);
print(Array.from(toFloats(slice), value => value.toFixed(4)).join(' '));

const halved = toFloats(weight.get_view()).map(value => value * 0.5);
const data = new Uint8Array(halved.buffer, halved.byteOffset, halved.byteLength);
model.replace('fc2.weight', Mlattr.DenseElementsAttr.new(weight.get_shaped_type(), data));
model.save(output, null);
