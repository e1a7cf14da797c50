"""Which candidates there are: one for each matrix file, and one for each family otherwise."""

from dataclasses import dataclass, replace

from simgood.assessment.choices import Family, check_names, requested_families, usual_families
from simgood.assessment.method import Method
from simgood.core.errors import InputError
from simgood.readers.sample import View
from simgood.readers.source import MATRIX_KINDS
from simgood.similarities.nature import why_not_standardized
from simgood.similarities.own import Own
from simgood.similarities.transformed import Transformed

COMBINATION = "combination"


@dataclass(frozen=True, eq=False)
class Contender:
    view: View
    family: Family

    @property
    def title(self) -> str:
        """Its name where there is no other input."""
        return self.view.name if self.view.kind in MATRIX_KINDS else self.family.name


@dataclass(frozen=True, eq=False)
class Lineup:
    contenders: dict[str, Contender]
    notes: list[str]

    @property
    def runs_own_code(self) -> bool:
        members = [member for each in self.contenders.values() for member in each.family.members]
        return any(isinstance(m.inner if isinstance(m, Transformed) else m, Own) for m in members)


def lineup(views: list[View], method: Method) -> Lineup:
    check_names(method.choices, [view.kind for view in views])
    contenders: dict[str, Contender] = {}
    notes = []
    for view in views:
        for family in families_of(view, method):
            if objection := family.members[0].objection(view.values):
                if family.requests:
                    raise InputError(f"{objection}; choose another similarity")
                notes.append(f"Not tried on {view.name}: {objection}.")
                continue
            contender = Contender(view, family)
            name = contender.title
            if len(views) > 1 and view.kind not in MATRIX_KINDS:
                name = f"{view.name}: {name}"
            contenders[_unique(name, [*contenders, *([COMBINATION] * method.combine)])] = contender
        own = [contender for contender in contenders.values() if contender.view is view]
        notes += _about_standardizing(view, own, method)
    if method.combine and len(contenders) < 2:
        raise InputError("--combine needs at least two candidates; add a file or a --similarity")
    return Lineup(contenders, notes)


def families_of(view: View, method: Method) -> list[Family]:
    """An input that suits none of the requests gets the usual ones. A matrix file is one family,
    and for distances its members are the conversions."""
    standardize = method.standardize
    if standardize is None:
        standardize = view.kind == "features" and not why_not_standardized(view.values)
    found = list(requested_families(view.kind, method.choices, bool(standardize)))
    found = found or list(usual_families(view.kind, view.values, bool(standardize)))
    if view.kind not in MATRIX_KINDS:
        return found
    members = [member for family in found for member in family.members]
    requests = [request for family in found for request in family.requests]
    return [replace(found[0], members=members, requests=requests)]


def _unique(name: str, taken: list[str]) -> str:
    repeats = sum(other.partition(" #")[0] == name for other in taken)
    return f"{name} #{repeats + 1}" if repeats else name


def _about_standardizing(view: View, contenders: list[Contender], method: Method) -> list[str]:
    optional = [c.family for c in contenders if c.family.members[0].wants_standardized]
    names = [f.name for f in optional if all(m.options["standardize"] for m in f.members)]
    if names:
        listed = ", ".join(names)
        return [f"{view.name}: each feature was standardised on the training rows for {listed}."]
    if optional and method.standardize is None and (why := why_not_standardized(view.values)):
        return [f"{view.name}: the features are {why}, and so were taken as they are."]
    return []
