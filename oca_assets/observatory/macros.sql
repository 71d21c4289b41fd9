-- The rules that the observatory's queries share.

CREATE MACRO organisation_key(id, ror, name) AS
    coalesce(nullif(id, ''), ror_url(ror), 'name:' || lower(nullif(trim(name), '')));
