-- Small rules that several queries share.

-- A DOI as it compares: decoded, in lower case, bare. NULL for anything that is not a DOI.
CREATE MACRO bare_doi(text) AS nullif(regexp_extract(
    text, '^(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:)*(10\.[0-9]+(?:\.[0-9]+)*/.+)$', 1
), '');
CREATE MACRO normal_doi(text) AS bare_doi(regexp_replace(
    lower(if(contains(text, '%'), coalesce(try(url_decode(text)), text), text)),
    '[\s\pZ\p{Cf}]', '', 'g'
));
CREATE MACRO doi_url(doi) AS 'https://doi.org/' || doi;

-- The ISSNs in a text that holds one, or a list of them in any punctuation.
CREATE MACRO issns_in(text) AS [
    issn[:4] || '-' || issn[-4:]
    FOR issn IN regexp_extract_all(upper(text), '\b[0-9]{4}\p{Pd}?[0-9]{3}[0-9X]\b')
];

-- 123 from W123 or its URL. NULL where the letter is another, or it is no id.
CREATE MACRO openalex_number(letter, id) AS try_cast(
    regexp_extract(id, '(?i)^(?:https?://openalex\.org/)?' || letter || '([0-9]{1,18})$', 1) AS BIGINT
);
CREATE MACRO openalex_url(prefix, number) AS 'https://openalex.org/' || prefix || number;

-- Sorted, without repeats or nulls; an empty list for NULL.
CREATE MACRO as_set(items) AS list_sort(list_distinct(coalesce(items, [])));

CREATE MACRO citations_between(by_year, first_year, last_year) AS coalesce(list_sum(
    [entry.citations FOR entry IN by_year IF entry.year BETWEEN first_year AND last_year]
), 0);
CREATE MACRO citations_in_window(by_year, publication_year, years) AS
    citations_between(by_year, publication_year + 1, publication_year + years);

CREATE MACRO flag(condition) AS coalesce(condition, false)::INTEGER;

-- Floating-point addition depends on the order of the rows; integer addition does not.
CREATE MACRO stable_sum(x) AS sum((x * 68719476736)::BIGINT) / 68719476736;

-- The floor of a linearly interpolated percentile. `place` is its position in the sorted list, from
-- 0 and in hundredths. All in integers: in floating point it can land just under a whole number.
CREATE MACRO percentile_floor(sorted, place) AS (
    sorted[place // 100 + 1] * (100 - place % 100) + sorted[(place + 99) // 100 + 1] * (place % 100)
) // 100;

-- What is left of the top q% of n rows for each row at the cut.
CREATE MACRO tie_weight(n, q, rows_above, rows_below) AS
    (q * n - 100 * rows_above) / (100 * (n - rows_above - rows_below));

CREATE MACRO normalised_score(citations, cohort_mean) AS
    if(cohort_mean = 0, 1, citations / cohort_mean);

-- A row weighs 1 above its cohort's cut, the tie weight at it, and nothing below.
CREATE MACRO top_weight_sum(rows_above, rows_tied, weight) AS rows_above + rows_tied * weight;

-- The value in the most recently updated row that has one; of equals, the last in sort order.
CREATE MACRO latest(value, updated_at) AS
    (max({moment: coalesce(updated_at, '-infinity'), value: value}) FILTER (value IS NOT NULL)).value;

CREATE MACRO ror_url(text) AS 'https://ror.org/' || nullif(
    regexp_extract(lower(trim(text)), '^(?:(?:https?://)?(?:www\.)?ror\.org/)?(0[0-9a-z]{8})/?$', 1), ''
);
CREATE MACRO organisation_key(id, ror, name) AS
    coalesce(nullif(id, ''), ror_url(ror), 'name:' || lower(nullif(trim(name), '')));
