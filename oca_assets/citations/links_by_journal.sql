-- The links that have a journal and a year at both ends, in the bucket of the cited journal.
SELECT citing_journal_number, cited_journal_number, citing_year, cited_year, cited_is_citable,
    (cited_journal_number % {{ buckets }})::SMALLINT AS bucket
FROM {{ links }}
WHERE citing_journal_number IS NOT NULL AND cited_journal_number IS NOT NULL
    AND citing_year IS NOT NULL AND cited_year IS NOT NULL
