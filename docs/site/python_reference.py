"""The reference of the Python package: its docstrings, with the types of its stub.

Sphinx's autodoc cannot join the two, and the compiled module's own signatures say only `object`.
"""

import ast
import inspect
import re
import textwrap
from pathlib import Path

import abut

MODULES = (abut, abut.cuda, abut.trimesh)
PACKAGE = Path(abut.__file__).parent
# The package's private names for types, as a reader knows them.
PLAIN_TYPES = {
    r"\b_?(results|core)\.": "",
    r"NDArray\[np\.signedinteger\[Any\]\]|NDArray\[np\.\w+\]": "ndarray",
    r"\b_?(Floats|Indices|Ids|Names)\b": "ndarray",
    r"\b_?Reals?\b": "float | ndarray",
    r"\b_?Flags?\b": "bool | ndarray",
    r"\bInteger\b": "int | ndarray",
    r"\b_?(Any)?Volume\b": "Aabb | Sphere | Box | Kdop",
    r"\b_Joint\b": "Joint",
    r" \| Any\b": "",
}


def public_names(module):
    return sorted(module.__all__, key=str.lower)


def declared_types():
    """The annotation of each function's result and of each field, by its module and dotted name."""
    types = {}

    def read(nodes, prefix):
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                read(node.body, f"{prefix}{node.name}.")
            elif isinstance(node, ast.FunctionDef) and node.returns:
                types[prefix + node.name] = ast.unparse(node.returns)
            elif isinstance(node, ast.AnnAssign):
                types[prefix + ast.unparse(node.target)] = ast.unparse(node.annotation)

    for path in PACKAGE.rglob("*.py*"):
        if path.suffix != ".pyc":
            module = path.stem if path.stem in ("cuda", "trimesh") else ""
            read(ast.parse(path.read_text()).body, f"{module}:")
    return types


TYPES = declared_types()


def type_of(module, name):
    text = TYPES.get(f"{module.__name__.partition('.')[2]}:{name}") or TYPES.get(f":{name}", "")
    for pattern, plain in PLAIN_TYPES.items():
        text = re.sub(pattern, plain, text)
    return "" if text in ("Any", "None") else text


def parameters_of(function):
    """With their defaults, and with no types and no `self`."""
    if hasattr(function, "__nb_signature__"):
        lines = re.findall(r"^\w+(\(.*\)) -> ", function.__doc__, re.M)
        arguments = ast.parse(f"def f{lines[-1]}: ...").body[0].args
        for node in ast.walk(arguments):
            if isinstance(node, ast.arg):
                node.annotation = None
        text = f"({ast.unparse(arguments)})"
    else:
        bare = [
            p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()
        ]
        text = str(inspect.Signature(bare))
    return re.sub(r"^\(self(, /)?(, |(?=\)))", "(", text).replace(str(2**64 - 1), "2**64 - 1")


def text_of(value):
    if hasattr(value, "__nb_signature__"):
        return "\n\n".join(text for _, text, _ in value.__nb_signature__ if text)
    return re.sub(r"^\(self.*\) -> .*", "", inspect.cleandoc(value.__doc__ or ""))


def entry(kind, signature, text, options=(), members=()):
    body = "\n".join([*options, "", text, "", *members])
    return f".. py:{kind}:: {signature}\n{textwrap.indent(body, '   ')}\n"


def function_entry(kind, name, function, result):
    signature = name + parameters_of(function) + (result and f" -> {result}")
    return entry(kind, signature, text_of(function))


def members_of(kind):
    """Each public member's name, and the class that defines it. Those of `Shape` have one entry."""
    owners = [c for c in reversed(kind.__mro__[:-1]) if c is kind or c is not abut.Shape]
    names = {n: c for c in owners for n in [*inspect.get_annotations(c), *vars(c)] if n[0] != "_"}
    return {name: owner for name, owner in names.items() if owner.__name__ != "Result"}


def class_entry(module, name, kind):
    fields, methods = [], []
    for member, owner in members_of(kind).items():
        value, result = getattr(kind, member, None), type_of(module, f"{owner.__name__}.{member}")
        if callable(value):
            methods.append(function_entry("method", member, value, result))
        else:
            text = text_of(value) if isinstance(value, property) else ""
            fields.append(entry("attribute", member, text, [f":type: {result}"] if result else []))
    # Results and candidates come only from queries.
    has_init = inspect.isfunction(kind.__init__) or hasattr(kind.__init__, "__nb_signature__")
    is_made = has_init and kind.__module__ != "abut.results"
    signature = name + (parameters_of(kind.__init__) if is_made else "")
    return entry("class", signature, text_of(kind), members=fields + methods)


def topic_of(module, value):
    if module is not abut:
        return module.__name__
    if not inspect.isclass(value):
        return "Functions"
    if issubclass(value, abut.Shape | abut.Placed | abut.Moving):
        return "Shapes"
    return "Results" if value.__module__ == "abut.results" else "Worlds, robots and other classes"


def write(folder):
    order = ["Functions", "Shapes", "Worlds, robots and other classes", "Results"]
    pages = {topic: [".. py:currentmodule:: abut\n"] for topic in order}
    pages["Results"].append(text_of(abut.results) + "\n")
    for module in MODULES[1:]:
        pages[module.__name__] = [f".. py:module:: {module.__name__}\n", text_of(module) + "\n"]
    for module in MODULES:
        for name in public_names(module):
            value = getattr(module, name)
            if inspect.isclass(value):
                pages[topic_of(module, value)].append(class_entry(module, name, value))
            elif callable(value):
                text = function_entry("function", name, value, type_of(module, name))
                pages[topic_of(module, value)].append(text)

    names = [
        f"python-{re.findall('[a-z]+', topic.lower().removeprefix('abut.'))[0]}" for topic in pages
    ]
    for name, (topic, entries) in zip(names, pages.items(), strict=True):
        (folder / f"{name}.rst").write_text("\n".join([f"Python: {topic}", "=" * 60, "", *entries]))
    contents = textwrap.indent("\n".join([":titlesonly:", "", *names]), "   ")
    (folder / "python.rst").write_text(
        f"Python reference\n{'=' * 60}\n\n.. py:module:: abut\n\n"
        f"{text_of(abut)}\n\n.. toctree::\n{contents}\n"
    )
