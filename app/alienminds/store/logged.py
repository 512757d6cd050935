"""The entries of the audit log that are read back. Old entries keep their words, so these must never change."""

from enum import StrEnum


class Logged(StrEnum):
    CREATED = "Created the study"
    EDITED = "Made version {}, changing {}"
    TOOK_TEXTS = "Made version {}, with this release’s standard texts"
    CHANGED_STATE = "Changed the state from {} to {}"
    DELETED = "Deleted the study and all its data"
    EXCLUDED = "Excluded participant {}, {} pay"
    REINSTATED = "Undid the exclusion of participant {}"
    ERASED = "Erased participant {}"
    EXPORTED = "Exported {}"
    BACKED_UP = "Backed up the whole database"

    @property
    def pattern(self) -> str:
        """For SQL's LIKE."""
        return self.replace("{}", "%")
