-- How the versions of one article become one. `work` is a row of `openalex_scan`, by its alias.

-- A sort key that puts the lead first.
CREATE MACRO version_order(work, is_countable) AS
    (NOT is_countable, work.publication_year, work.work_number);

CREATE MACRO category_of(work) AS {
    domain: work.domain, field: work.field, subfield: work.subfield, topic: work.topic,
    domain_id: work.domain_id, field_id: work.field_id, subfield_id: work.subfield_id,
    topic_id: work.topic_id, topic_score: work.topic_score
};

-- An aggregate: `value` in the first version that has a category. All levels come from that one.
CREATE MACRO of_first_classified(value, work, place) AS arg_min_null(value, place)
    FILTER (coalesce(work.topic_id, work.subfield_id, work.field_id, work.domain_id) IS NOT NULL);
