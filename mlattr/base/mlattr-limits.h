/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * SECTION:mlattr-limits
 * @title: Limits
 * @short_description: The marker for dynamic sizes, and the bounds on any input
 *
 * The limits lie well above real use, and keep a hostile file from exhausting the stack, memory or
 * time. Input that passes one gets an error that names it.
 */

/**
 * MLATTR_DYNAMIC:
 *
 * MLIR's `?`: a size, stride or offset that is not known. It is exact in JavaScript too.
 */
#define MLATTR_DYNAMIC G_GINT64_CONSTANT (-9007199254740991)

/**
 * MLATTR_MAX_NESTING:
 *
 * How deep types, attributes, locations and affine expressions may nest in each other.
 */
#define MLATTR_MAX_NESTING 256

/**
 * MLATTR_MAX_RANK:
 *
 * The most dimensions that a shape may have.
 */
#define MLATTR_MAX_RANK 64

/**
 * MLATTR_MAX_INTEGER_WIDTH:
 *
 * The most bits in an integer type, as in MLIR.
 */
#define MLATTR_MAX_INTEGER_WIDTH 16777215

/**
 * MLATTR_MAX_ELEMENT_WIDTH:
 *
 * The most bits in an integer that is an element of tensor data.
 */
#define MLATTR_MAX_ELEMENT_WIDTH 4096

/**
 * MLATTR_MAX_AFFINE_INPUTS:
 *
 * The most dimensions, and the most symbols, of an affine map or an integer set.
 */
#define MLATTR_MAX_AFFINE_INPUTS 1024

/**
 * MLATTR_MAX_NAME_LENGTH:
 *
 * The most bytes of a name that go into a constant's, and the most in the name of an operation in
 * bytecode.
 */
#define MLATTR_MAX_NAME_LENGTH 1024

/**
 * MLATTR_MAX_KEY_LENGTH:
 *
 * The most bytes in the key of a resource in bytecode. A key that spells out the longest name fits.
 *
 * Since: 0.2
 */
#define MLATTR_MAX_KEY_LENGTH 16384

/**
 * MLATTR_MAX_EQUAL_INDICES:
 *
 * The most entries of a sparse constant whose indices are all the same number.
 */
#define MLATTR_MAX_EQUAL_INDICES 1024

/**
 * MLATTR_MAX_OPAQUE_NESTING:
 *
 * How deep, on average, a file's tensor literals may nest by way of a dialect's types.
 */
#define MLATTR_MAX_OPAQUE_NESTING 16

/**
 * MLATTR_MAX_ALIGNMENT:
 *
 * The largest alignment, in bytes, of a resource blob or a bytecode section.
 */
#define MLATTR_MAX_ALIGNMENT 2097152

/**
 * MLATTR_MAX_EXPANSION:
 *
 * How many bytes a value may grow by when the parts that it uses more than once, through aliases
 * or shared bytecode entries, are written out in full. A part counts as its data plus 16 bytes.
 * This bounds the work of printing, comparing and hashing.
 */
#define MLATTR_MAX_EXPANSION 67108864

G_END_DECLS
