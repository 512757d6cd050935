"""The models of tests and of answers, fitted to a group: their verdict, and who follows which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alienminds.bayes import statistics
from alienminds.bayes.models.fitter import Fitter, PersonFits
from alienminds.bayes.models.model import Model, Models
from alienminds.bayes.models.priors import fit_prior
from alienminds.bayes.models.verdicts import Comparison, Leads, compare, population_values
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Measures, select
from alienminds.reporting.analysis.verdicts import scores_of, verdict_of


def fit_measures(kind: str, fitter: Fitter) -> Measures:
    """A row for each person. `kind` is `zap` or `answer`."""
    found = {f"{kind}.{name}.{key}": x for name, fit in fitter.fits().items() for key, x in fit._asdict().items()}
    return found | {f"{kind}.responses": fitter.responses}


@dataclass(frozen=True)
class GroupFit:
    """For the `members` of a group who gave responses of one kind."""

    declared: Models
    members: Ints
    responses: Floats
    fits: dict[str, PersonFits]
    """Those of the models that apply to all of the responses, and have a view on some."""
    failed: tuple[str, ...]
    """The plugins' models that failed on any of the responses."""

    @staticmethod
    def of(kind: str, declared: Models, m: Measures) -> GroupFit | None:
        members = np.flatnonzero(m[f"{kind}.responses"])
        if not len(members):
            return None
        own = select({key: values for key, values in m.items() if key.startswith(f"{kind}.")}, members)
        responses = own[f"{kind}.responses"]
        fits = {
            name: PersonFits(*(own[f"{kind}.{name}.{key}"] for key in PersonFits._fields))
            for name in declared
            if f"{kind}.{name}.cells" in own
        }
        usable = {name: fit for name, fit in fits.items() if fit.covers(responses).all() and fit.defined.any()}
        return GroupFit(declared, members, responses, usable, tuple(name for name in fits if fits[name].failures.any()))

    @property
    def rivals(self) -> list[Model]:
        return [self.declared[name] for name in self.fits if not self.declared[name].variant_of]

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.rivals, self.fits)

    @cached_property
    def verdict(self) -> Json:
        left_out = [model for name, model in self.declared.items() if name not in self.fits and not model.variant_of]
        not_fitted = {m.title: m.needs for m in left_out if m.needs and m.name not in self.failed}
        failed = {"failed": [self.declared[name].title for name in self.failed]} if self.failed else {}
        return verdict_of(self.comparison) | {"not_fitted": not_fitted} | failed

    def models(self) -> dict[str, Json]:
        bics = np.array([self.fits[model.name].bic(model) for model in self.rivals])
        best_for = (lowest := bics <= bics.min(0) + 1e-6) / lowest.sum(0)
        scores = scores_of(self.comparison, self.responses)
        return {
            model.name: scores[model.name]
            | {
                "parameters": population_values(model, self.fits[model.name], self.comparison.priors[model.name]),
                "bic": bic.sum(),
                "best_for": people.sum(),
            }
            for model, bic, people in zip(self.rivals, bics, best_for, strict=True)
        }

    def variants(self) -> list[Json]:
        """Each against the model that it varies."""
        found = []
        for name, fit in self.fits.items():
            if base := self.declared[name].variant_of:
                scores = np.column_stack([fit_prior(own.cells).scores for own in (fit, self.fits[base])])
                (best,), leads = Leads.of_best(scores, np.ones((1, len(scores))), 2)
                lead = len(scores) * statistics.mean(scores[:, 0] - scores[:, 1])
                winner = (name, base)[best] if leads.signs().any() else None
                found.append({"model": name, "rival": base, "lead": lead, "winner": winner})
        return found

    def strategies(self, accuracy: Floats) -> list[Json]:
        """`accuracy` has an entry for everyone in the group."""
        families, posterior, followed, _ = self.comparison.strategies
        return [
            {
                "strategy": family,
                "share": posterior[:, index].mean(),
                "participants": (followed == index).sum(),
                "accuracy": statistics.share(accuracy[self.members], followed == index),
            }
            for index, family in enumerate(families)
        ]

    def individuals(self, kind: str, with_parameters: bool) -> dict[int, Json]:
        """By index in the group."""
        families, posterior, followed, _ = self.comparison.strategies
        found: dict[int, Json] = {
            member: {
                f"{kind}_strategy": None if own < 0 else families[own],
                f"{kind}_strategy_probability": None if own < 0 else chances[own],
            }
            for member, own, chances in zip(self.members.tolist(), followed.tolist(), posterior.tolist(), strict=True)
        }
        for model in self.rivals if with_parameters else ():
            fit = self.fits[model.name]
            for person, best, values in zip(found.values(), fit.best.tolist(), fit.values.tolist(), strict=True):
                own = dict(zip((p.name for p in model.own_parameters), values, strict=True)) | {"log_likelihood": best}
                person.setdefault(f"{kind}_fits", {})[model.name] = own
        return found
