// SPDX-License-Identifier: LGPL-2.1-or-later

/* These convert between an element's row-major index and its coordinates. */
namespace Inspector {
    int64[] coordinates_of (int64 index, int64[] shape) {
        var coordinates = new int64[shape.length];
        for (var axis = shape.length - 1; axis >= 0; axis--) {
            coordinates[axis] = index % shape[axis];
            index /= shape[axis];
        }
        return coordinates;
    }

    int64 index_of (int64[] coordinates, int64[] shape) {
        int64 index = 0;
        for (var axis = 0; axis < shape.length; axis++) {
            index = index * shape[axis] + coordinates[axis];
        }
        return index;
    }
}
