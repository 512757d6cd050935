"""Signed links, which start runs that the open link would not: a preview, a bot's visit or a session in the lab."""

from typing import Literal

from itsdangerous import BadData, URLSafeSerializer
from pydantic import BaseModel

from ..errors import Forbidden
from ..store.studies import Study


class SignedLink(BaseModel):
    study: int
    kind: Literal["preview", "simulated", "lab"]
    condition: str | None = None
    phase: str | None = None
    """A preview jumps to this phase."""
    seed: int | None = None
    """Only bots get a seed, because a person could read it from their link and work out the answers."""

    def sign(self, secret: str) -> str:
        return URLSafeSerializer(secret, "pass").dumps(self.model_dump(exclude_none=True))

    @classmethod
    def read(cls, secret: str, signed: str, study: Study) -> SignedLink:
        try:
            found = cls.model_validate(URLSafeSerializer(secret, "pass").loads(signed))
        except BadData:
            found = None
        if not found or found.study != study.id:
            raise Forbidden("This link is incomplete, or was made for another study or with another secret key.")
        return found
