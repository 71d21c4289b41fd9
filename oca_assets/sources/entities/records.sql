-- One file's records as typed rows. A record that cannot be used keeps its `rejection`.
WITH shaped AS (
    -- A value of the wrong shape reads as a missing one, so the line is asked what it holds.
    SELECT *, try(json_type(decode(line), {{ keys | map(attribute='name') | list }})) AS shapes
    FROM {{ records }}
),
texts AS (
    SELECT position, record IS NULL AS is_unreadable, shapes,
    {% for key in keys %}
        {% if key.structure is string %}
        nullif(record.{{ key.name | name }}, '')
        {% elif key.structure is mapping %}
        {# A bare id can stand for what it names. #}
        CASE WHEN shapes[{{ loop.index }}] IS NULL OR shapes[{{ loop.index }}] IN ('OBJECT', 'NULL')
                THEN record.{{ key.name | name }}
            {% if 'id' in key.structure %}
            WHEN shapes[{{ loop.index }}] IN ('VARCHAR', 'UBIGINT') THEN struct_update(
                record.{{ key.name | name }}, id := json_extract_string(decode(line), {{ key.name }})
            )
            {% endif %}
        END
        {% else %}
        CASE
            {% if key.structure[0] is string %}
            WHEN shapes[{{ loop.index }}] = 'VARCHAR'
                THEN text_as_list(json_extract_string(decode(line), {{ key.name }}))
            {% else %}
            {# One item can stand for a list of one. #}
            WHEN shapes[{{ loop.index }}] = 'OBJECT'
                THEN from_json(json_array(json_extract(decode(line), {{ key.name }})), {{ key.json }})
            {# Items of the wrong shape read as empty ones. Only then is the line parsed again. #}
            WHEN if(record.{{ key.name | name }}[1].{{ key.structure[0] | first | name }} IS NULL
                        AND len(record.{{ key.name | name }}) > 0,
                    json_type(decode(line), {{ '$.' ~ key.name ~ '[0]' }}) NOT IN ('OBJECT', 'NULL'), false)
                THEN NULL
            {% endif %}
            ELSE [item FOR item IN record.{{ key.name | name }} IF item IS NOT NULL]
        END
        {% endif %}
            AS {{ key.name | name }},
    {% endfor %}
    FROM shaped
),
typed AS (
    SELECT position,
    {% for key in keys %}
        try(texts.{{ key.name | name }}::{{ key.type }}) AS {{ (key.name ~ '_typed') | name }},
    {% endfor %}
        openalex_id({{ kind.prefix }}, {{ kind.rest }}, id) AS url,
        CASE
            WHEN is_unreadable THEN 'not valid JSON in UTF-8'
            WHEN url IS NULL THEN 'id is not an id of OpenAlex''s ' || {{ folder }}
        {% for key in keys %}
            {% if key.structure is string %}
            WHEN shapes[{{ loop.index }}] IN ('OBJECT', 'ARRAY')
                OR {{ (key.name ~ '_typed') | name }} IS NULL AND {{ key.name | name }} IS NOT NULL
            {% else %}
            WHEN {{ (key.name ~ '_typed') | name }} IS NULL AND shapes[{{ loop.index }}] <> 'NULL'
            {% endif %}
                THEN {{ key.name ~ ' has a value of the wrong type' }}
        {% endfor %}
        END AS rejection
    FROM texts
),
named AS (
    SELECT position, rejection, url AS id,
    {% for column in columns if column != 'id' %}
        coalesce(
            {% for key in keys if key.column == column %}{{ (key.name ~ '_typed') | name }}, {% endfor %} NULL
        ) AS {{ column | name }},
    {% endfor %}
    FROM typed
)
SELECT {{ file_id }}::BIGINT AS file_id, * REPLACE (
    {# Ids that some releases write in another form. #}
    {% for column, prefix in (('subfield', 'subfields/'), ('field', 'fields/'), ('domain', 'domains/'),
                              ('parent_publisher', 'P'), ('funder', 'F')) if column in columns %}
    if({{ column | name }} IS NULL, NULL, with_full_id({{ prefix }}, {{ column | name }})) AS {{ column | name }},
    {% endfor %}
    {% if 'x_concepts' in columns %}
    [with_full_id('C', concept) FOR concept IN x_concepts] AS x_concepts,
    {% endif %}
    {% if folder == 'funders' %}
    if(ids IS NULL, NULL, struct_update(
        ids, doi := coalesce(normal_doi(ids.doi), ids.doi), crossref := without_decimals(ids.crossref)
    )) AS ids,
    {% elif folder == 'sources' %}
    if(ids IS NULL, NULL, struct_update(
        ids, issn := coalesce(ids.issn, issn), mag := without_decimals(ids.mag)
    )) AS ids,
    {% elif folder in ('authors', 'institutions') %}
    if(ids IS NULL, NULL, struct_update(ids, mag := without_decimals(ids.mag))) AS ids,
    {% endif %}
    coalesce(updated_date, try_cast({{ folder_date }} AS TIMESTAMP)) AS updated_date
)
FROM named
