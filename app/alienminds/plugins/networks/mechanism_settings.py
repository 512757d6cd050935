"""How the settings and texts of the installed mechanisms become those of a task."""

from collections.abc import Collection, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self, cast

from pydantic import BaseModel, Field, create_model, model_validator

from alienminds.bayes.trials import Mechanism as Process
from alienminds.engine.run import Json
from alienminds.engine.variants import traits_of

from .common import NetworkTask
from .mechanism import MECHANISMS, Mechanism, installed_mechanisms, mechanisms_by_setting


class WithMechanism(NetworkTask):
    """A task whose setting `mechanism` chooses among the installed ones.

    Conditions can differ in their mechanism and inherit from the study, so the task has the settings of them all.
    """

    mechanism: str = Field(
        title="Mechanism", description="Aliens who copy words, or a device whose lights switch each other on."
    )

    @classmethod
    def with_plugins(cls) -> type[Self]:
        return cast(type[Self], _with_settings_of(cls, installed_mechanisms()))

    @classmethod
    def plugin_texts(cls, study: Json) -> Mapping[str, str]:
        """A study that has reworded a mechanism's texts keeps them after it changes to another mechanism."""
        used, own = MECHANISMS.used_by(study), study.get("text")
        reworded = {trait for key in own for trait in traits_of(str(key))} if isinstance(own, dict) else set()
        outside = [mechanism for mechanism in MECHANISMS.values() if not mechanism.is_in_every_study()]
        return texts_of([mechanism for mechanism in outside if mechanism.name in used or mechanism.story in reworded])

    @classmethod
    def stories(cls) -> Collection[str]:
        return {story for mechanism in MECHANISMS.values() for story in (mechanism.story, mechanism.named_story())}

    @classmethod
    def retracted_sentences(cls) -> Mapping[str, str]:
        return {untrue: part for mechanism in MECHANISMS.values() for untrue, part in mechanism.retracted.items()}

    def idle_settings(self) -> set[str]:
        kept = {self.mechanism, *(name for name, mechanism in MECHANISMS.items() if mechanism.is_in_every_study())}
        return {key for key, readers in mechanisms_by_setting().items() if kept.isdisjoint(readers)}

    def why_unused(self, setting: str) -> str | None:
        readers = mechanisms_by_setting().get(setting, [self.mechanism])
        if self.mechanism in readers:
            return None
        return f"it applies only to {' or '.join(MECHANISMS[name].subject for name in readers)}"

    @model_validator(mode="after")
    def _suits_the_mechanism(self) -> Self:
        """A mechanism's own validators run when it is made, and their faults are reported with the task's."""
        _ = self.mechanism_in_use
        return self

    @cached_property
    def mechanism_in_use(self) -> Mechanism:
        return self.mechanism_with({})

    def mechanism_with(self, own: Mapping[str, object]) -> Mechanism:
        """The mechanism, with some of its settings replaced by a block's own."""
        kind = MECHANISMS[self.mechanism]
        return kind.model_validate({key: own.get(key, getattr(self, key)) for key in kind.model_fields})

    @cached_property
    def process(self) -> Process:
        return self.mechanism_in_use.process


def texts_of(mechanisms: Collection[type[Mechanism]]) -> dict[str, str]:
    return {key: words for mechanism in mechanisms for key, words in mechanism.story_texts().items()}


@cache
def _with_settings_of(task: type[WithMechanism], mechanisms: tuple[type[Mechanism], ...]) -> type[WithMechanism]:
    readers = mechanisms_by_setting()
    fields: dict[str, Any] = {
        key: Annotated[field.annotation, field, Field(json_schema_extra={"only_if": {"mechanism": [*readers[key]]}})]
        for mechanism in mechanisms
        for key, field in mechanism.model_fields.items()
    }
    # As a later base, they come first among the fields, where study files have always had them.
    settings = create_model("MechanismSettings", **fields)
    names = tuple(mechanism.name for mechanism in mechanisms)
    default = next((mechanism.name for mechanism in mechanisms if mechanism.is_default), ...)
    labels: Json = {"labels": {mechanism.name: mechanism.label for mechanism in mechanisms}}
    choice: Any = Annotated[Literal[names], task.model_fields["mechanism"], Field(default, json_schema_extra=labels)]

    class Extended(BaseModel):
        @classmethod
        def with_plugins(cls) -> type[WithMechanism]:
            return task.with_plugins()

        def __reduce__(self) -> tuple[Any, ...]:
            """Another process cannot import a class that is made here, so it makes its own."""
            return _blank, (task,), self.__getstate__()

    bases: tuple[type[Any], ...] = (Extended, task, settings)
    return create_model(task.__name__, __base__=bases, __module__=task.__module__, mechanism=choice)


def _blank(task: type[WithMechanism]) -> WithMechanism:
    return object.__new__(task.with_plugins())
