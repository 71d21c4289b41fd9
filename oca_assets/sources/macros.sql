-- Identifiers and citation counts, as the inputs write them.

-- A DOI as it compares: decoded, in lower case, bare. NULL for anything that is not a DOI.
-- One pattern with a group for the DOI would take twice as long as these two.
CREATE MACRO bare_doi(text) AS nullif(regexp_extract(
    regexp_replace(text, '^(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:?)+', ''),
    '^10\.[0-9]+(?:\.[0-9]+)*/.+$'
), '');
CREATE MACRO unescaped(text) AS if(contains(text, '%'), coalesce(try(url_decode(text)), text), text);
-- Copy and paste brings spaces, typographic dashes, minus signs and a sentence's full stop.
CREATE MACRO normal_doi(text) AS bare_doi(regexp_replace(
    regexp_replace(lower(unescaped(text)), '[.\s\pZ\p{Cf}]+$|[\s\pZ\p{Cf}]', '', 'g'),
    '[^\P{Pd}-]|[\x{2212}\x{2043}]', '-', 'g'
));
CREATE MACRO doi_url(doi) AS 'https://doi.org/' || doi;

-- The ISSNs in a text that holds one, or a list of them in any punctuation.
CREATE MACRO issns_in(text) AS [
    if(contains(issn, '-'), issn, issn[:4] || '-' || issn[-4:])
    FOR issn IN regexp_extract_all(upper(text), '\b[0-9]{4}\p{Pd}?[0-9]{3}[0-9X]\b')
];

-- 123 from W123 or its URL. NULL where the letter is another, or it is no id.
CREATE MACRO openalex_number(letter, id) AS try_cast(
    regexp_extract(id, '(?i)^(?:https?://openalex\.org/)?' || letter || '([0-9]{1,18})$', 1) AS BIGINT
);
CREATE MACRO openalex_url(prefix, number) AS 'https://openalex.org/' || prefix || number;
-- The URL of an id of any kind, where `rest` is a pattern for what follows its prefix. Only a
-- prefix that is a word, as in fields/17, may be missing. NULL if it is no such id.
CREATE MACRO openalex_id(prefix, rest, id) AS openalex_url(prefix, nullif(regexp_extract(
    if(ends_with(prefix, '/') AND NOT contains(id, '/'), prefix || id, id),
    '(?i)^(?:https?://openalex\.org/)?' || prefix || '(' || rest || ')$', 1
), ''));
CREATE MACRO with_full_id(prefix, node) AS struct_update(node, id := if(
    starts_with(node.id, 'http'), node.id,
    openalex_url(prefix, nullif(regexp_extract(node.id, '[0-9]+$'), ''))
));

-- An id that was written as a number with a decimal point.
CREATE MACRO without_decimals(id) AS if(ends_with(id, '.0'), id[:-3], id);

-- A text that stands where a list should: a whole list in JSON, one item, or none.
CREATE MACRO text_as_list(text) AS coalesce(
    if(starts_with(text, '['), try(from_json(text, '["VARCHAR"]')), NULL), if(text = '', [], [text])
);

-- NULL unless it is a whole number of a size that sums can hold.
CREATE MACRO citation_count(text) AS if(
    try_cast(text AS DOUBLE) % 1 = 0 AND try_cast(text AS DOUBLE) BETWEEN 0 AND 1e10,
    try_cast(text AS BIGINT), NULL
);
-- As a product of two lists, since a row's many such columns then share the work of taking the
-- entries apart. Counts are far too small to lose a digit as doubles.
CREATE MACRO citations_between(by_year, first_year, last_year) AS coalesce(list_inner_product(
    [coalesce(entry.citations, 0)::DOUBLE FOR entry IN by_year],
    [flag(year BETWEEN first_year AND last_year)::DOUBLE FOR year IN [entry.year FOR entry IN by_year]]
), 0)::BIGINT;
CREATE MACRO citations_in_window(by_year, publication_year, years) AS
    citations_between(by_year, publication_year + 1, publication_year + years);

CREATE MACRO ror_url(text) AS 'https://ror.org/' || nullif(
    regexp_extract(lower(trim(text)), '^(?:(?:https?://)?(?:www\.)?ror\.org/)?(0[0-9a-z]{8})/?$', 1), ''
);

CREATE MACRO orcid_url(text) AS 'https://orcid.org/' || nullif(
    regexp_extract(upper(text), '(?:^|/)\s*((?:[0-9]{4}-){3}[0-9]{3}[0-9X])[\s/]*$', 1), ''
);
-- From a funder's number in Crossref's registry, or its DOI in any form.
CREATE MACRO funder_doi_url(text) AS doi_url('10.13039/' || nullif(
    regexp_extract(text, '(?:^|10\.13039/)\s*([0-9]+)[\s/]*$', 1), ''
));

-- An element's text without the layout of its file; NULL if nothing is left.
CREATE MACRO one_line(text) AS nullif(trim(regexp_replace(text, '\s+', ' ', 'g')), '');

-- A cell, counted from 1, of a line of CSV whose values hold no commas.
CREATE MACRO csv_cell(line, place) AS trim(split_part(try(decode(line)), ',', place), E'" \r\n');
