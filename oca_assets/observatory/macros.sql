-- The rules that the observatory's queries share.

-- OpenAlex's catch-all ids for authors and institutions are no ids.
CREATE MACRO stands_for_nobody(id) AS coalesce(
    ends_with(id, 'A9999999999') OR ends_with(id, 'A5317838346') OR ends_with(id, 'I4389424196'), false
);

-- An author's key. A name alone would merge namesakes, so without an identifier it is NULL.
CREATE MACRO author_key(author) AS coalesce(
    if(stands_for_nobody(author.id), NULL, nullif(author.id, '')), nullif(author.orcid, '')
);

CREATE MACRO organisation_key(id, ror, name) AS if(
    stands_for_nobody(id),
    ror_url(ror),
    coalesce(nullif(id, ''), ror_url(ror), 'name:' || lower(nullif(trim(name), '')))
);

-- A placeholder's name, such as "Deleted Author", is nobody's.
CREATE MACRO real_name(id, name) AS if(stands_for_nobody(id), NULL, name);

-- An id that is listed twice is one author. Where the list was cut, the record's own count holds.
CREATE MACRO is_list_cut(details) AS
    coalesce(details.authors_count > coalesce(details.authorships_count, 0), false);
CREATE MACRO count_authors(details) AS if(is_list_cut(details), details.authors_count, coalesce(
    list_unique([
        if(a IS NULL, NULL, coalesce(author_key(a.author), 'entry ' || index)) FOR a, index IN details.authorships
    ]),
    0
));

-- A record that lacks a status gets the one that its open locations imply; NULL if nothing tells.
CREATE MACRO status_of(access) AS CASE
    WHEN access.oa_status IN ('diamond', 'gold', 'hybrid', 'bronze', 'green', 'closed') THEN access.oa_status
    WHEN access.best_is_publisher THEN if(access.best_has_licence, 'hybrid', 'bronze')
    WHEN access.has_repository_copy THEN 'green'
    WHEN NOT access.is_oa THEN 'closed'
END;

-- An entity's part of an output, in its fractional figures. An institution has its descendants' too.
CREATE MACRO entity_weight(own, with_descendants) AS coalesce(with_descendants, own);

-- A number for an entity: an author's from OpenAlex, or else a negative one. The text is hashed at two
-- offsets, as one hash mixes some of its bytes poorly. The key of `entity_keys` catches a collision.
CREATE MACRO author_number(id) AS if(starts_with(id, 'https://openalex.org/A'), try_cast(substr(id, 23) AS BIGINT), NULL);
CREATE MACRO text_number(text) AS -1 - (xor(hash(text), hash('four' || text)) >> 1)::BIGINT;
CREATE MACRO entity_number(kind, id) AS
    coalesce(if(kind = 'author', author_number(id), NULL), text_number(kind || ':' || id));

-- An ORCID, bare or as a URL, as a number. Its last character is a digit or an X.
CREATE MACRO orcid_number(orcid) AS 11 * try_cast(replace(orcid[-19:-2], '-', '') AS BIGINT)
    + coalesce(try_cast(orcid[-1] AS BIGINT), 10);

-- The numbers of the authors that have an identifier.
CREATE MACRO author_numbers(authorships) AS list_distinct(coalesce([
    coalesce(author_number(author_key(a.author)), -orcid_number(a.author.orcid)) FOR a IN authorships
], []));
