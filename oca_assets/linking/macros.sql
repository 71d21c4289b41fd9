-- The rules of linking that several queries use. `work` is a row of `openalex_scan`, by its alias.

-- Two SciELO records are in the same journal when they have one of these keys in common.
CREATE MACRO journal_keys(issns, normal_name) AS as_set(list_append(issns, 'title:' || normal_name));

-- A SciELO journal's key, since OpenAlex need not know it.
CREATE MACRO scielo_journal_key(id, issns, title) AS coalesce(id, issns[1], title, '');

-- The titles and the years by which an article is looked up.
CREATE MACRO telling_titles(titles, generic_titles) AS
    [title FOR title IN titles IF NOT list_contains(generic_titles, title)];
CREATE MACRO years_around(year) AS [year - 1, year, year + 1];

-- A sort key for the versions of one article. It puts the lead first.
CREATE MACRO version_order(work, is_countable, scielo_year) AS (
    NOT is_countable,
    abs(work.publication_year::BIGINT - scielo_year),
    work.publication_year,
    work.work_number
);

-- The lead's year, unless it is missing or more than two from SciELO's.
CREATE MACRO article_year(lead_year, scielo_year) AS
    if(lead_year BETWEEN scielo_year - 2 AND scielo_year + 2, lead_year, scielo_year);

-- Whether a work is a research output at all.
CREATE MACRO is_output(work) AS
    NOT (work.is_xpac OR work.is_paratext OR coalesce(work.type IN ('paratext', 'grant'), false));

CREATE MACRO category_of(work) AS {
    domain: work.domain, field: work.field, subfield: work.subfield, topic: work.topic,
    domain_id: work.domain_id, field_id: work.field_id, subfield_id: work.subfield_id,
    topic_id: work.topic_id, topic_score: work.topic_score
};

-- An aggregate: `value` in the first version that has a category. All levels come from that one.
CREATE MACRO of_first_classified(value, work, precedence) AS arg_min_null(value, precedence)
    FILTER (coalesce(work.topic_id, work.subfield_id, work.field_id, work.domain_id) IS NOT NULL);

-- A journal of `journal_identities`, for a work that names it as `source`. Whether it is open varies
-- from work to work, and a work that uses the journal's own id describes it in its own words.
CREATE MACRO as_named(journal, source) AS if(
    source.number = journal.number,
    struct_update(source, issns := journal.issns),
    struct_update(journal, is_oa := source.is_oa)
);

-- An aggregate over rows of listed_journals.sql. What a list says of the year itself goes first.
CREATE MACRO listed_flag(flag, is_of_one_year) AS coalesce(max(flag) FILTER (is_of_one_year), max(flag));
