"""Calls every TIRx function, constructor and method with None for each object in turn.

The other parameters get sound values, so that the call comes as far as it can. Each call is
printed first: after a crash, the last line names it.
"""

import contextlib
import importlib
import inspect
import pkgutil

import numpy as np

from stubgen import ffi, generated
from stubgen.ffi.access_path import AccessPath
from stubgen.generated import ir, prim, runtime, sym, target, tirx, transform
from stubgen.generated.script import ir_builder, printer
from stubgen.schema.catalog import BUILTIN, load_catalog
from stubgen.schema.model import TypeRef, signatures_of

CATALOG = load_catalog(BUILTIN.parent, ["tirx"])
PLAIN = {"bool": False, "int": 1, "float": 1.0, "DataType": "int32", "Any": 1, "void*": None}
PLAIN |= {"Device": ffi.Device("cpu"), "ffi.Bytes": b"", "ffi.Shape": (1,)}
PLAIN |= {"ffi.String": "x", "std::string": "x", "ffi.BigInt": 1, "ffi.Function": lambda *_: None}
PLAIN |= {"ffi.Array": [], "ffi.List": [], "ffi.Map": {}, "ffi.Dict": {}}


def samples():
    """Objects, among which each type that a parameter has should have an instance."""
    loc, int32 = ir.UnknownLoc(), ir.PrimType("int32")
    x, one = ir.Var("x", int32, loc), ir.IntImm("int32", 1, loc)
    tensor_type = tirx.TensorType([4], "int32", "global", 0, None, loc)
    load = ir.TensorLoad(ir.Var("t", tensor_type, loc), [0], loc)
    body, attrs = ir.SeqStmt([ir.Evaluate(x, loc)], loc), ir.DictAttrs({})
    function = tirx.Function([x], body, ir.TupleType([], loc), attrs, loc)
    name, op, info = ir.GlobalVar("x", loc), ir.GetOp("prim.likely"), transform.PassInfo(0, "p")
    span, axis, cuda = ir.Range(0, 4, loc), tirx.AxisGet("m"), target.Target("cuda")
    scope, mark = next(iter(tirx.ThreadScope)), sym.IterMark(x, 4)
    yield from (
        x,
        one,
        ir.FloatImm("float32", 1, loc),
        loc,
        int32,
        tensor_type,
        load,
        body,
        attrs,
        function,
        name,
        op,
        info,
    )
    yield from (span, axis, cuda, cuda.kind, scope, mark, runtime.MemoryScope.global_)
    yield ir.IRModule({name: function}, attrs, {})
    yield ir.Call(ir.PrimType("bool"), op, [prim.LT(x, 1, loc)], None, [], loc)
    yield ir.TensorRegion(load.source, [span], ir.TensorRegionType(), loc)
    yield from (ir.SourceName("f"), ir.StringImm("s", loc), ir.LambdaExpr([x], x, loc))
    yield from (ir.UniqueNameSupply(""), printer.PrinterConfig({}), printer.IdDoc("x"))
    yield from (printer.ExprStmtDoc(printer.IdDoc("x")), ir_builder.IRBuilder())
    yield from (ir_builder.ir.IRModule(), ir_builder.Grid([4], None))
    yield from (sym.Analyzer(), sym.IntervalSet(0, 1), sym.ConstraintContext(None, 0))
    yield from (sym.BindingConstraint(x, 1), sym.IterSplitExpr(mark, 1, 4, 1))
    yield tirx.TileLayout([tirx.Iter(4, 1, axis)], [], {})
    yield tirx.IndexMap([x], [x], None)
    yield tirx.DispatchContext(cuda, scope, {}, {}, False, {}, {}, {}, {}, "")
    yield tirx.StructuralMutatorWithConstraintContext()
    yield tirx.StructuralVisitorWithConstraintContext()
    yield from (AccessPath.root(), ir.GetOp("prim.if_then_else").args_info[0])
    yield from (transform.PrintIR(""), transform.GetCurrentPassContext())
    yield from (runtime.SourceModuleCreate("", "c"), ffi.from_dlpack(np.zeros(1, "int32")))


SAMPLES = list(samples())


def value_of(ref):
    if ref.name in ("Optional", "Variant", "ObjectRValueRef"):
        return value_of(ref.args[0])
    if ref.name in PLAIN:
        return PLAIN[ref.name]
    key = "ffi.Tensor" if ref.name == "DLTensor*" else ref.name
    for sample in SAMPLES:
        if any(item.key == key for item in CATALOG.lineage(sample._type_.key)):
            return sample
    raise LookupError(f"add a sample of {key}")


def parameter_types(item):
    """A function without a signature is tried with up to three arguments."""
    signatures = [[param.type for param in each.params] for each in signatures_of(item)]
    return signatures or [[TypeRef("ir.Expr")] * count for count in (1, 2, 3)]


def callables():
    """The name, the Python callable and the parameters' types of all that the bindings have."""
    for child in pkgutil.walk_packages(generated.__path__, "stubgen.generated."):
        prefix = child.name.removeprefix("stubgen.generated.")
        for name, value in vars(importlib.import_module(child.name)).items():
            key = f"{prefix}.{name}"
            if key in CATALOG.functions:
                yield from ((key, value, each) for each in parameter_types(CATALOG.functions[key]))
            elif key in CATALOG.types and CATALOG.types[key].constructor:
                fields = {f.name: f.type for item in CATALOG.lineage(key) for f in item.fields}
                taken = inspect.signature(value.__init__).parameters
                yield key, value, [fields[each] for each in taken if each in fields]
            for method in CATALOG.types[key].methods if key in CATALOG.types else ():
                # A special method only calls a function that is tried under its own name.
                if callable(function := vars(value).get(method.name)) and method.name[:2] != "__":
                    for types in parameter_types(method):
                        receiver = [] if method.static else [TypeRef(key)]
                        yield f"{key}.{method.name}", function, receiver + types


for name, function, types in callables():
    objects = {i for i, ref in enumerate(types) if ref.name not in ("bool", "int", "float")}
    for absent in {frozenset(objects), *(frozenset([index]) for index in objects)} - {frozenset()}:
        arguments = [None if i in absent else value_of(ref) for i, ref in enumerate(types)]
        print(name, sorted(absent), flush=True)
        with contextlib.suppress(Exception):
            function(*arguments)
