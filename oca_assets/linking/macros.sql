-- How the versions of one article become one. `work` is a row of `openalex_scan`, by its alias.

-- A sort key that puts the lead first.
CREATE MACRO version_order(work, is_countable) AS
    (NOT is_countable, work.publication_year, work.work_number);

-- Whether a work is a research output at all.
CREATE MACRO is_output(work) AS
    NOT (work.is_xpac OR work.is_paratext OR coalesce(work.type IN ('paratext', 'grant'), false));

CREATE MACRO category_of(work) AS {
    domain: work.domain, field: work.field, subfield: work.subfield, topic: work.topic,
    domain_id: work.domain_id, field_id: work.field_id, subfield_id: work.subfield_id,
    topic_id: work.topic_id, topic_score: work.topic_score
};

-- An aggregate: `value` in the first version that has a category. All levels come from that one.
CREATE MACRO of_first_classified(value, work, place) AS arg_min_null(value, place)
    FILTER (coalesce(work.topic_id, work.subfield_id, work.field_id, work.domain_id) IS NOT NULL);

-- A journal of `journal_identities`, for a work that names it as `source`. Whether it is open varies
-- from work to work, and a work that uses the journal's own id describes it in its own words.
CREATE MACRO as_named(journal, source) AS if(
    source.number = journal.number,
    struct_update(source, issns := journal.issns),
    struct_update(journal, is_oa := source.is_oa)
);
