-- For the report's queries.

-- An id as a file's name. One that is not plain letters and digits could lead out of the folder.
CREATE MACRO page_name(id) AS coalesce(
    nullif(regexp_extract(id, '^(?:https://(?:openalex|ror)\.org/)?(\w{1,40})$', 1), ''), md5(id)
);

CREATE MACRO without_openalex_url(id) AS replace(id, 'https://openalex.org/', '');

-- An aggregated list as JSON text. Of no rows it is empty.
CREATE MACRO json_list(items) AS to_json(coalesce(items, []))::VARCHAR;

-- With six decimals, the page's own rounding gives what rounding the published figure gives.
CREATE MACRO shown(figure) AS round(figure, 6);

-- Aggregates in a fixed order. Over many small groups this is far faster than `list(… ORDER BY …)`.
CREATE MACRO list_by(item, key) AS
    list_transform(list_sort(list({key: key, item: item})), lambda pair: pair.item);

CREATE MACRO json_object_of(name, item) AS
    to_json(map_from_entries(list_sort(list({key: name, value: item}))));
