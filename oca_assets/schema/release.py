"""The table that a copy of a release has beside the home's own."""

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table

OCA_RELEASE = Table(
    "oca_release",
    "The tables that oca-assets copied into this database, all from the same results. The next "
    "release replaces or removes these and no others.",
    (
        Column("table_name", c.TEXT, "The table, in the schema `main`."),
        Column("rows_count", c.COUNT, "Its rows."),
        c.RELEASE_DATE,
        Column("is_synthetic", "BOOLEAN", "Whether the rows are the demo's invented ones."),
        Column("oca_version", c.TEXT, "The version of oca-assets that copied it."),
        c.RESULTS_ID,
        Column("citation", c.TEXT, "A line to cite the results by."),
        Column("inputs", c.TEXTS, "Their inputs, each with a digest of its content."),
    ),
    key=("table_name",),
)
