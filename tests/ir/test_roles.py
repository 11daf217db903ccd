"""A constant is known by how it is used."""

import mlattr


def test_an_operator_goes_by_its_own_name():
    model = mlattr.loads(r'''%0 = torch.operator "onnx.Neg"() : () -> i32
    %1 = "torch.operator"(%0) <{name = "onnx.Abs"}> : (i32) -> i32
    %2 = "torch.operator"(%0) <{name = "two\0Alines"}> : (i32) -> i32
    "x.y"() {name = "z"} : () -> ()''')
    assert [op.operator for op in model.root.walk()] == [
        "builtin.module", "onnx.Neg", "onnx.Abs", "torch.operator", "x.y",
    ]
