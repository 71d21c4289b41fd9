WITH records AS (
    SELECT *, record.type IN (
        'book', 'monograph', 'edited-book', 'reference-book', 'book-set', 'book-chapter', 'book-part',
        'book-section', 'book-track', 'reference-entry'
    ) AS is_of_a_book
    FROM {{ records }}
)
SELECT
    position,
    normal_doi(record.DOI) AS doi,
    doi AS record_key,
    record.indexed."date-time" AS updated,
    false AS is_deleted,
    coalesce('https://id.crossref.org/member/' || record.member, 'name:' || lower(record.publisher))
        AS publisher_key,
    record.publisher,
    [
        funder FOR funder IN [
            {
                key: coalesce(
                    doi_url(normal_doi(f.DOI)),
                    list_min([ror_url(other.id) FOR other IN f.id]),
                    'name:' || lower(nullif(trim(f.name), ''))
                ),
                name: trim(f.name)
            }
            FOR f IN coalesce(record.funder, [])
        ] IF funder.key IS NOT NULL
    ] AS funders,
    as_set([
        CASE
            WHEN regexp_full_match(isbn, '97[89][0-9]{10}') THEN isbn
            -- An ISBN-10 gets the prefix 978, which adds 38 to the weighted sum, and a new check digit.
            WHEN regexp_full_match(isbn, '[0-9]{9}[0-9X]') THEN '978' || isbn[:9] || (
                1000 - 38 - list_sum([isbn[index]::INTEGER * (1 + index % 2 * 2) FOR index IN range(1, 10)])
            ) % 10
        END
        FOR isbn IN [regexp_replace(upper(text), '[^0-9X]', '', 'g') FOR text IN record.ISBN IF is_of_a_book]
    ]) AS isbns,
    CASE
        WHEN record.type IN ('book', 'monograph', 'edited-book', 'reference-book') THEN record.title[1]
        WHEN is_of_a_book THEN record."container-title"[-1]  -- after the series, if there is one
    END AS book_title,
    try_cast(record."is-referenced-by-count" AS BIGINT) AS citations_crossref,
    CASE
        WHEN record IS NULL THEN 'not valid JSON in UTF-8'
        WHEN doi IS NULL THEN 'DOI is not a DOI'
        WHEN record."is-referenced-by-count" IS NOT NULL AND coalesce(citations_crossref < 0, true)
            THEN 'is-referenced-by-count is not a count'
    END AS rejection
FROM records
