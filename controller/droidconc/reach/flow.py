"""The app's control flow, read backward: which branches and handlers lead to an instruction."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import pairwise

from droidconc.dex.names import MethodRef
from droidconc.dex.reader import Access, Code, Method
from droidconc.dex.scope import Scope, branch_id

Point = tuple[Method, int]  # An instruction, by its offset.

_OBJECT = "Ljava/lang/Object;"
_OBJECT_METHODS = ("equals", "hashCode", "toString", "finalize", "clone")
_NO_NEXT = ("goto", "return", "return-void", "throw")


class Flow:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.code = cache(Method.code)
        self._predecessors = cache(self._find_predecessors)
        self.lineage = cache(self._lineage)

    @cached_property
    def arms(self) -> dict[str, list[str]]:
        """By site."""
        found = defaultdict(list)
        for site, _, arm in sorted(branch.rpartition(":") for branch in self.scope.branches):
            found[site].append(arm)
        return dict(found)

    def point_of(self, branch: str) -> Point:
        method, _, place = branch.rpartition("@")
        ref = MethodRef.parse(method)
        return self.scope.classes[ref.owner].methods[ref.signature], int(place.partition(":")[0])

    def calls(self) -> Iterator[tuple[MethodRef, Point]]:
        return (call for calls in self._uses[0].values() for call in calls)

    def creations(self, descriptor: str) -> list[Point]:
        """Where the class is instantiated, or named as for an intent."""
        return self._uses[1].get(descriptor, [])

    def leads(self, points: Iterable[Point]) -> Iterator[tuple[str, int]]:
        """The arms and entry methods from which a point can run, each with the number of choices between, in order.

        An instruction that can throw to a handler on the way counts as a branch, with the arm `fails`.
        """
        pending = deque((point, 0) for point in points)
        seen: set[Point] = set()
        while pending:
            point, distance = pending.popleft()
            if point in seen:
                continue
            seen.add(point)
            method, offset = point
            for earlier, arm in self._predecessors(method).get(offset, ()):
                if arm:
                    yield branch_id(method.ref, earlier, arm), distance
                    pending.append(((method, earlier), distance + 1))
                else:
                    pending.appendleft(((method, earlier), distance))
            if offset == 0:
                yield str(method.ref), distance
                pending.extendleft((caller, distance) for caller in self._callers(method))
                if self._is_callback(method):
                    pending.extend((maker, distance + 1) for maker in self.creations(method.owner.descriptor))

    def is_dead(self, method: Method) -> bool:
        """Whether nothing can call it, short of reflection on a class that has no library class above it."""
        return method not in self._live

    def source_of(self, point: Point) -> str:
        """The call or the field that last gave a register which the branch at `point` tests, in straight-line order."""
        method, offset = point
        before = [each for each in self.code(method).instructions if each.offset <= offset]
        wanted = set(before[-1].registers)
        for earlier, each in reversed(list(pairwise(before[:-1]))):
            if (
                each.registers
                and each.registers[0] in wanted
                and not each.name.startswith(("if", "invoke", "iput", "check"))
            ):
                if each.name == "move-result" and earlier.name.startswith("invoke-"):
                    return method.owner.dex.method(earlier.operand).dotted
                if each.name in ("iget", "sget"):
                    field = method.owner.dex.field(each.operand)
                    return MethodRef(field.owner, field.name, "").dotted
                wanted = wanted - {each.registers[0]} | set(each.registers[1:])
        return f"an argument or a local of {method.ref.dotted}"

    @cached_property
    def _uses(self) -> tuple[dict[str, list[tuple[MethodRef, Point]]], dict[str, list[Point]]]:
        calls, creations = defaultdict(list), defaultdict(list)
        for method in self.scope.methods():
            dex = method.owner.dex
            for each in self.code(method).instructions:
                if each.name.startswith("invoke-") and each.name != "invoke-custom":
                    ref = dex.method(each.operand)
                    calls[ref.signature].append((ref, (method, each.offset)))
                elif each.name in ("new-instance", "const-class"):
                    creations[dex.type(each.operand)].append((method, each.offset))
        return calls, creations

    def _lineage(self, descriptor: str) -> frozenset[str]:
        """The class, its supertypes in the app, and the library's types that those name."""
        own = list(self.scope.program.supertypes(descriptor))
        return frozenset([descriptor, *(name for each in own for name in (each.parent or _OBJECT, *each.interfaces))])

    def _callers(self, method: Method) -> Iterator[Point]:
        owner = method.owner.descriptor
        for ref, point in self._uses[0].get(method.ref.signature, ()):
            is_inherited = ref.owner in self.lineage(owner) or owner in self.lineage(ref.owner)
            if ref.owner == owner or (is_inherited and ref.name != "<init>"):
                yield point

    def _is_callback(self, method: Method) -> bool:
        """Whether code outside the scope may call it."""
        if method.ref.name in ("<clinit>", *_OBJECT_METHODS):
            return True
        foreign = {each for each in self.lineage(method.owner.descriptor) if each not in self.scope} - {_OBJECT}
        return bool(foreign) and not method.access & (Access.PRIVATE | Access.STATIC)

    @cached_property
    def _live(self) -> set[Method]:
        callees = defaultdict(list)
        for method in self.scope.methods():
            for caller, _ in self._callers(method):
                callees[caller].append(method)
        pending = [method for method in self.scope.methods() if self._is_callback(method)]
        live = set(pending)
        while pending:
            pending += (new := [each for each in callees[pending.pop()] if each not in live])
            live.update(new)
        return live

    def _find_predecessors(self, method: Method) -> dict[int, list[tuple[int, str]]]:
        code: Code = self.code(method)
        found = defaultdict(list)
        for each, following in pairwise([*code.instructions, code.instructions[-1]._replace(offset=-1)]):
            if each.name not in _NO_NEXT:
                found[following.offset].append((each.offset, each.arms[-1] if each.arms else ""))
            if each.name == "goto" or each.name.startswith("if-"):
                found[each.operand].append((each.offset, "taken" if each.arms else ""))
            for key, target in each.cases:
                found[target].append((each.offset, str(key)))
            for block in code.tries:
                if block.start <= each.offset < block.end:
                    for _, target in block.handlers:
                        found[target].append((each.offset, "fails"))
        return found
