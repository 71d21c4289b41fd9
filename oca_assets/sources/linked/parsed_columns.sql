{# What newest.sql and the accounts need of any `record` of a ParsedDump. #}
record.file AS file_id,
record.position,
record.updated,
record.omission AS omission,
false AS is_deleted,
