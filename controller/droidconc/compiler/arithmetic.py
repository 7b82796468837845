"""JavaScript for Dalvik's arithmetic.

A narrow register holds an int32 and a wide one a BigInt, in the lower register of its pair. Floats are held as their
bits, because a Dalvik constant has no type.
"""

from typing import NamedTuple

_SORTS = {"int": "I", "long": "J", "float": "F", "double": "D"}
_SYMBOLS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "rem": "%", "and": "&", "or": "|", "xor": "^"}
_INT = {"mul": "Math.imul({a},{b})", "shl": "{a}<<{b}", "shr": "{a}>>{b}", "ushr": "{a}>>>{b}|0"}
_LONG = {"shl": "{a}<<BigInt({b}&63)", "shr": "{a}>>BigInt({b}&63)", "ushr": "BigInt.asUintN(64,{a})>>BigInt({b}&63)"}
_NARROWING = {"byte": "{a}<<24>>24", "char": "{a}&65535", "short": "{a}<<16>>16"}
_CASTS = {
    "IJ": "BigInt({a})",
    "JI": "Number(BigInt.asIntN(32,{a}))",
    "JF": "R.longToFloat({a})",
    "JD": "Number({a})",
    "FI": "R.toInt({a})",
    "DI": "R.toInt({a})",
    "FJ": "R.toLong({a})",
    "DJ": "R.toLong({a})",
}


class Operation(NamedTuple):
    op: str  # As expressions name it.
    sort: str
    operands: str  # Their sorts.
    template: str  # Over plain numbers {a} and {b}.

    @property
    def divides(self) -> bool:
        return self.op in ("div", "rem") and self.sort in "IJ"

    def concrete(self, *values: str) -> str:
        numbers = [
            f"R.from{sort}({value})" if sort in "FD" else value
            for sort, value in zip(self.operands, values, strict=True)
        ]
        result = self.template.format(a=numbers[0], b=numbers[-1])
        return f"R.to{self.sort}({result})" if self.sort in "FD" else result


def _binary(op: str, sort: str) -> Operation:
    plain = f"{{a}}{_SYMBOLS.get(op)}{{b}}"
    if sort == "I":
        return Operation(op, sort, "II", _INT.get(op, f"({plain})|0"))
    if sort == "J":
        return Operation(op, sort, "JI" if op in _LONG else "JJ", f"BigInt.asIntN(64,{_LONG.get(op, plain)})")
    return Operation(op, sort, sort * 2, plain)


def _operations() -> dict[str, Operation]:
    table = {f"int-to-{name}": Operation(name, "I", "I", template) for name, template in _NARROWING.items()}
    table["cmp-long"] = Operation("cmp", "I", "JJ", "R.order({a},{b},0)")
    for name, sort in _SORTS.items():
        wrap = {"I": "({})|0", "J": "BigInt.asIntN(64,{})"}.get(sort, "{}").format
        table[f"neg-{name}"] = Operation("neg", sort, sort, wrap("-{a}"))
        if sort in "IJ":
            table[f"not-{name}"] = Operation("invert", sort, sort, "~{a}")
        else:
            table[f"cmpl-{name}"] = Operation("cmpl", "I", sort * 2, "R.order({a},{b},-1)")
            table[f"cmpg-{name}"] = Operation("cmpg", "I", sort * 2, "R.order({a},{b},1)")
        for op in [*_SYMBOLS, *_LONG][: None if sort in "IJ" else 5]:
            table[f"{op}-{name}"] = _binary(op, sort)
        for other, result in _SORTS.items():
            if other != name:
                table[f"{name}-to-{other}"] = Operation("cast", result, sort, _CASTS.get(sort + result, "{a}"))
    return table


OPERATIONS = _operations()
