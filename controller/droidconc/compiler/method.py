"""Compiles one method.

    if-lt v1, v2, :a    ──►    if(v1<v2){R.branch("7 4 taken",(s1||s2)&&R.test(T,"lt",v1,s1,v2,s2));pc=9;continue}
                               R.branch("7 4 not",(s1||s2)&&R.test(T,"ge",v1,s1,v2,s2));

Register n is the local `vn`, and its shadow `sn` is a term, or null while the value is concrete. The null reference
is 0. `R` is the agent's `run/runtime.ts`, and `T` the current thread. "7 4" is a site: a method id and an offset.
"""

import json
import re
from collections.abc import Sequence
from functools import cached_property

from droidconc.compiler.arithmetic import OPERATIONS
from droidconc.dex.instructions import Instruction
from droidconc.dex.names import is_wide
from droidconc.dex.reader import Access, Method, TryBlock
from droidconc.dex.scope import MARK, Scope
from droidconc.model.expr import OPPOSITES
from droidconc.model.text import hash_of

_SYMBOLS = {"eq": "===", "ne": "!==", "lt": "<", "ge": ">=", "gt": ">", "le": "<="}
_BY_CONTENT = re.compile("Ljava/lang/(String|Boolean|Byte|Character|Short|Integer|Long|Float|Double);")

# These look at their caller's frame, which exists only when the caller runs natively.
_CALLER_SENSITIVE = {
    "Ljava/io/ObjectInputStream;": ("readObject",),
    "Ljava/lang/Class;": ("newInstance",),
    "Ljava/lang/reflect/Constructor;": ("newInstance",),
    "Ljava/lang/reflect/Method;": ("invoke",),
    "Ljava/lang/reflect/Field;": tuple(
        f"{verb}{kind}"
        for verb in ("get", "set")
        for kind in ("", "Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double")
    ),
    "Ljava/lang/System;": ("load", "loadLibrary"),
    "Ljava/lang/Thread;": ("getStackTrace",),
    "Ljava/lang/invoke/MethodHandles;": ("lookup",),
    **{
        f"Ljava/util/concurrent/atomic/Atomic{k}FieldUpdater;": ("newUpdater",)
        for k in ("Integer", "Long", "Reference")
    },
}


class UnsupportedError(Exception):
    """The method has to run natively. The message says why."""


def compile_method(method: Method, scope: Scope) -> str:
    """The body of a function of `R` that returns the method, as a function of a thread, arguments and their shadows."""
    if not method.has_code:
        raise UnsupportedError("native method")
    return _Compiler(method, scope).source()


class _Compiler:
    def __init__(self, method: Method, scope: Scope) -> None:
        self.method = method
        self.dex = method.owner.dex
        self.scope = scope
        self.code = method.code()
        self.links: dict[str, str] = {}
        self.loops = False
        # The branches of a library's helper can be solved for, but they are no part of the coverage.
        self.record = "R.branch" if method.owner.descriptor in scope else "R.decide"

    def source(self) -> str:
        code = self.code
        # `h` numbers the try block that the code is in, so it is set wherever control can enter or leave one.
        labels = {0, *(edge for block in code.tries for edge in block[:2])}
        labels.update(target for block in code.tries for _, target in block.handlers)
        for each in code.instructions:
            labels.update(target for _, target in each.cases)
            if each.name == "goto" or each.name.startswith("if-"):
                labels.add(each.operand)
        lines = []
        for each in code.instructions:
            if each.offset in labels:
                block = next((n for n, block in enumerate(code.tries) if block.start <= each.offset < block.end), -1)
                lines.append(f"case {each.offset}:" + (f"h={block};" if code.tries else ""))
            if (self.method.id, each.offset) in self.scope.marks:
                lines.append(f'R.branch("{self.site(each)} {MARK}",null);')
            lines.append(self.instruction(each))
        body = "switch(pc){\n" + "\n".join(lines) + "\n}"
        if code.tries:
            handlers = "".join(self.handlers(number, block) for number, block in enumerate(code.tries))
            body = f"try{{{body}}}catch(e){{x=R.caught(e);switch(h){{{handlers}}}throw e}}"
        links = "".join(f"const {name}={link};\n" for link, name in self.links.items())
        base = ",base=T.refs.length" if self.loops else ""
        return f"{links}return function(T,a,s){{let pc=0,h,x,r,rs{self.registers()}{base};\nfor(;;){body}}}"

    def registers(self) -> str:
        first = self.code.registers - self.code.ins
        types = self.method.ref.parameters if self.method.is_static else ["L", *self.method.ref.parameters]
        incoming = {register: index for index, register in enumerate(_packed(range(first, self.code.registers), types))}
        return "".join(
            f",v{n}=a[{incoming[n]}],s{n}=s[{incoming[n]}]" if n in incoming else f",v{n}=0,s{n}=null"
            for n in range(self.code.registers)
        )

    def handlers(self, number: int, block: TryBlock) -> str:
        tests = "".join(
            (f"if(R.catches(T,x,{self.link('type', kind)}))" if kind else "") + f"{{pc={target};continue}}"
            for kind, target in block.handlers
        )
        return f"case {number}:{tests}break;"

    def link(self, maker: str, *arguments: object) -> str:
        """A constant that the agent resolves when it is first used in each of the app's lives."""
        return self.links.setdefault(f"R.{maker}({json.dumps(arguments)[1:-1]})", f"l{len(self.links)}")

    def instruction(self, each: Instruction) -> str:
        name, registers, operand = each.name, each.registers, each.operand
        v, s = [f"v{n}" for n in registers], [f"s{n}" for n in registers]
        both = [f"v{n},s{n}" for n in registers]
        at = f'T.site="{self.site(each)}";'
        if name.removesuffix("/lit").replace("rsub", "sub") in OPERATIONS:
            return self.arithmetic(each, at)
        match name.split("-"):
            case ["nop"]:
                return ""
            case ["move"]:
                return f"{v[0]}={v[1]};{s[0]}={s[1]};"
            case ["move", "result"]:
                return f"{v[0]}=r;{s[0]}=rs;"
            case ["move", "exception"]:
                return f"{v[0]}=x;{s[0]}=null;"
            case ["return", "void"]:
                return "T.shadow=null;return 0;"
            case ["return"]:
                return f"T.shadow={s[0]};return {v[0]};"
            case ["const"]:
                return f"{v[0]}={operand};{s[0]}=null;"
            case ["const", "wide"]:
                return f"{v[0]}={operand}n;{s[0]}=null;"
            case ["const", "string"]:
                return f"{v[0]}={self.link('string', self.dex.string(operand))}.get(T);{s[0]}=null;"
            case ["const", "class"]:
                return f"{at}{v[0]}={self.type(each)}.object(T);{s[0]}=null;"
            case ["monitor", action]:
                return f"{at}R.{action}Monitor(T,{both[0]});"
            case ["check", "cast"]:
                return f"{at}R.checkCast(T,{self.type(each)},{both[0]});"
            case ["instance", "of"]:
                return f"{at}{v[0]}=R.instanceOf(T,{self.type(each)},{both[1]});{s[0]}=T.shadow;"
            case ["array", "length"]:
                return f"{at}{v[0]}=R.arrayLength(T,{both[1]});{s[0]}=T.shadow;"
            case ["new", "instance"]:
                return f"{at}{v[0]}=R.newInstance(T,{self.type(each)});{s[0]}=null;"
            case ["new", "array"]:
                return f"{at}{v[0]}=R.newArray(T,{self.type(each)},{both[1]});{s[0]}=null;"
            case ["filled", "new", "array"]:
                return f"{at}r=R.filledArray(T,{self.type(each)},[{','.join(v)}],[{','.join(s)}]);rs=null;"
            case ["fill", "array", "data"]:
                elements = ",".join(f"{element}{'n' * (operand == 8)}" for element in each.elements)
                return f"{at}R.fillArray(T,{both[0]},[{elements}]);"
            case ["throw"]:
                return f"{at}throw R.thrown(T,{both[0]});"
            case ["goto"]:
                return self.jump(each, operand)
            case ["switch"]:
                return self.switch(each)
            case ["if", test]:
                return self.branch(each, test)
            case ["aget", *_]:
                return f"{at}{v[0]}=R.getElement(T,{both[1]},{both[2]});{s[0]}=T.shadow;"
            case ["aput", *_]:
                return f"{at}R.putElement(T,{both[1]},{both[2]},{both[0]});"
            case ["iget" | "sget"]:
                return f"{at}{v[0]}={self.field(each)}.get(T,{both[1] if both[1:] else '0,null'});{s[0]}=T.shadow;"
            case ["iput" | "sput"]:
                return f"{at}{self.field(each)}.put(T,{both[1] if both[1:] else '0,null'},{both[0]});"
            case ["invoke", "virtual" | "interface" | "super" | "direct" | "static" as kind]:
                return at + self.invoke(each, kind)
        raise UnsupportedError(name)

    def site(self, each: Instruction) -> str:
        return f"{self.method.id} {each.offset}"

    def type(self, each: Instruction) -> str:
        return self.link("type", self.dex.type(each.operand))

    def field(self, each: Instruction) -> str:
        ref = self.scope.program.field(self.dex.field(each.operand))
        return self.link("field", *ref, each.name[0] == "s")

    def arithmetic(self, each: Instruction, at: str) -> str:
        target, *sources = each.registers
        operands = [(f"v{n}", f"s{n}") for n in sources]
        if each.name.endswith("/lit"):
            operands.insert(0 if each.name.startswith("rsub") else 1, (f"({each.operand})", "null"))
        operation = OPERATIONS[each.name.removesuffix("/lit").replace("rsub", "sub")]
        terms = ",".join(
            f'{shadow}||R.constant("{sort}",{value})'
            for sort, (value, shadow) in zip(operation.operands, operands, strict=True)
        )
        symbolic = "||".join(f"s{n}" for n in sources)
        check = f'{at}R.checkDivisor(T,"{operation.sort}",{",".join(operands[1])});' if operation.divides else ""
        return (
            f'{check}s{target}=({symbolic})&&R.apply("{operation.op}","{operation.sort}",{terms});'
            f"v{target}={operation.concrete(*(value for value, _ in operands))};"
        )

    def jump(self, each: Instruction, target: int) -> str:
        if target > each.offset:
            return f"pc={target};continue;"
        self.loops = True
        live = ",".join(f"v{n}" for n in range(self.code.registers))
        return f"if(--T.fuel<0)R.refuel(T,{self.method.id},base,[{live}]);pc={target};continue;"

    def branch(self, each: Instruction, test: str) -> str:
        first, *second = each.registers
        right, shadow = (f"v{second[0]}", f"s{second[0]}") if second else ("0", "null")
        holds = f"v{first}{_SYMBOLS[test]}{right}"
        if second and test in ("eq", "ne"):  # They may be two handles to one object.
            holds = f"R.same(T,v{first},{right}){_SYMBOLS[test]}true"

        def record(arm: str, op: str) -> str:
            condition = f'(s{first}||{shadow})&&R.test(T,"{op}",v{first},s{first},{right},{shadow})'
            return f'{self.record}("{self.site(each)} {arm}",{condition});'

        return f"if({holds}){{{record('taken', test)}{self.jump(each, each.operand)}}}{record('not', OPPOSITES[test])}"

    def switch(self, each: Instruction) -> str:
        v, s, site = f"v{each.registers[0]}", f"s{each.registers[0]}", self.site(each)
        cases = "".join(
            f'case {key}:{self.record}("{site} {key}",{s}&&R.test(T,"eq",{v},{s},{key},null));{self.jump(each, target)}'
            for key, target in each.cases
        )
        keys = [key for key, _ in each.cases]
        return f'switch({v}){{{cases}}}{self.record}("{site} default",{s}&&R.noneOf({s},{keys}));'

    def invoke(self, each: Instruction, kind: str) -> str:
        ref = self.dex.method(each.operand)
        if ref.name in _CALLER_SENSITIVE.get(ref.owner, ()):
            raise UnsupportedError(f"calls {ref.dotted}")
        if ref.name == "<init>":
            ref = self.scope.program.constructor(ref)
        if str(ref) == "Ljava/lang/Object;-><init>()V":
            return ""
        start, caller = ref.owner, self.method.owner
        declared = self.scope.program.method(ref)
        if kind == "super" and caller.parent and ref.owner not in caller.interfaces:
            start = caller.parent
        elif kind == "static" and declared:
            start = declared.owner.descriptor  # It alone gets initialised.
        elif declared and declared.access & Access.PRIVATE:
            kind = "direct"
        registers = _packed(each.registers, ref.parameters if kind == "static" else ["L", *ref.parameters])
        values, shadows = (",".join(f"{letter}{n}" for n in registers) for letter in "vs")
        dispatch = {"interface": "virtual", "super": "direct"}.get(kind, kind)
        call = f"r={self.link('call', dispatch, start, str(ref))}.invoke(T,[{values}],[{shadows}]);rs=T.shadow;"
        if (ref.owner, ref.signature) == ("Ljava/lang/String;", "hashCode()I"):
            return f"{call}rs=R.suggest(rs,{json.dumps(self.case_labels)});"
        # The shadow of a String or a box is its content, which its constructor decides.
        return call + (f"s{registers[0]}=rs;" if ref.name == "<init>" and _BY_CONTENT.match(ref.owner) else "")

    @cached_property
    def case_labels(self) -> list[str]:
        """A switch on strings goes by their hashes first, and a solver is slow to find a text for one."""
        instructions = self.code.instructions
        numbers = {key for each in instructions for key, _ in each.cases}
        numbers.update(each.operand for each in instructions if each.name == "const")
        strings = (self.dex.string(each.operand) for each in instructions if each.name == "const-string")
        return [text for text in dict.fromkeys(strings) if hash_of(text) in numbers]


def _packed(registers: Sequence[int], types: Sequence[str]) -> list[int]:
    """One register for each argument, leaving out the upper half of each wide pair."""
    packed, position = [], 0
    for kind in types:
        packed.append(registers[position])
        position += 1 + is_wide(kind)
    return packed
