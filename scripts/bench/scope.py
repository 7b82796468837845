"""The scope chosen without names, against the truth. Beside each NAME.apk lies its mapping, as NAME.txt.

A method is the app's if the mapping shows that it holds code from the app's own packages.
"""

from statistics import mean
from unittest.mock import patch

from droidconc.dex import minified
from droidconc.dex.apk import Apk, open_apk
from droidconc.dex.mapping import Mapping, load_mapping
from droidconc.dex.names import name_of
from droidconc.dex.ownership import own_packages
from droidconc.dex.reader import Method
from droidconc.dex.references import parts_of
from droidconc.dex.scope import choose_scope
from scripts.bench.common import apks_in, parser_for, print_head, print_row


def flattened(apk: Apk, mapping: Mapping) -> set[Method]:
    """What would be chosen had R8 put all the renamed classes in one package."""
    roots, classes = own_packages(apk.manifest), apk.program.classes
    renamed = {each for name, each in classes.items() if mapping.original(name_of(name)) != name_of(name)}
    own = {each for name, each in classes.items() if name_of(name).startswith(roots)} - renamed
    with patch.object(minified, "package_of", lambda _: ""):
        found = minified.find_own(parts_of(apk.program), own, renamed, roots[0]) if renamed else own
    return {method for each in found for method in each.declared_methods if method.has_code}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--flat", action="store_true", help="hide the packages, as -repackageclasses does")
    arguments = parser.parse_args()
    print_head("App", "Methods", "The app's", "Precision", "Recall")
    scores = []
    totals = [0, 0, 0]
    for path in apks_in(arguments):
        apk = open_apk(path)
        mapping, roots = load_mapping(path.with_suffix(".txt")), own_packages(apk.manifest)
        methods = list(choose_scope(apk.program, None, ["*"]).methods())
        truth = {each for each in methods if any(name.startswith(roots) for name in mapping.names_of(each.ref))}
        chosen = flattened(apk, mapping) if arguments.flat else set(choose_scope(apk.program, apk.manifest).methods())
        counts = (len(truth & chosen), len(chosen), len(truth))
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        scores.append((counts[0] / counts[1], counts[0] / counts[2]))
        print_row([path.stem, len(methods), len(truth), *(f"{score:.0%}" for score in scores[-1])])
    print_row(["Mean of the apps", "", "", *(f"{mean(column):.0%}" for column in zip(*scores, strict=True))])
    print_row(["All methods", "", totals[2], f"{totals[0] / totals[1]:.0%}", f"{totals[0] / totals[2]:.0%}"])


if __name__ == "__main__":
    main()
