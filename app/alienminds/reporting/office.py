"""What the zip files of Word and Excel have in common."""

from collections.abc import Mapping

XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
LONGEST_CELL = 32_767
"""The most characters that Excel keeps in a cell."""
_TYPE = "application/vnd.openxmlformats"


def package_files(main: str, types: Mapping[str, str]) -> dict[str, str]:
    """The files that say what a zip holds. `types` has the type of each part by its path, and `main` is one of them."""
    overrides = "".join(
        f'<Override PartName="/{path}" ContentType="{_TYPE}-officedocument.{kind}+xml"/>'
        for path, kind in types.items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        "_rels/.rels": relationships({main: "officeDocument"}),
    }


def relationships(kinds: Mapping[str, str]) -> str:
    """`kinds` is by target. The targets get the IDs rId1, rId2 and so on."""
    each = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{each}</Relationships>'
